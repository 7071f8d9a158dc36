// Marks the first of each run of sorted arcs that have the same ends.

struct Params {
    dropped: u32,
}

var<uniform> params: Params;
var<storage> rows: array<u32>;
var<storage> columns: array<u32>;
var<storage, read_write> slots: array<u32>;

fn each(place: u32) {
    let before = max(place, 1u) - 1u;
    let differs = place == 0u || rows[before] != rows[place] || columns[before] != columns[place];
    slots[place] = u32(differs && rows[place] != params.dropped);
}
