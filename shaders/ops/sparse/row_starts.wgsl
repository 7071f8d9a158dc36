// Finds where each row of a piece ends among the merged arcs.

struct Params {
    arcs: u32,
    first_row: u32,
}

var<uniform> params: Params;
var<storage> rows: array<u32>;
var<storage> slots: array<u32>;
var<storage, read_write> starts: array<u32>;

fn each(row: u32) {
    var low = 0u;
    var high = params.arcs;
    while low < high {
        let middle = low + (high - low) / 2u;
        if rows[middle] <= row { low = middle + 1u; } else { high = middle; }
    }
    starts[params.first_row + row + 1u] = starts[params.first_row] + slots[low];
}
