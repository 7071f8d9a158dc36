// Makes one arc of each run. The values are integers, so the order in which they meet does not matter.

struct Params {
    dropped: u32,
    first_row: u32,
    first_row_of_window: u32,
}

var<uniform> params: Params;
var<storage> rows: array<u32>;
var<storage> columns: array<u32>;
var<storage> slots: array<u32>;
var<storage> starts: array<u32>;
var<storage> origins: array<u32>;
var<storage> arc_values: array<u32>;
var<storage, read_write> merged_columns: array<u32>;
var<storage, read_write> merged_values: array<atomic<u32>>;

fn each(place: u32) {
    if rows[place] == params.dropped { return; }
    let slot = starts[params.first_row] - starts[params.first_row_of_window] + slots[place + 1u] - 1u;
    if slots[place] < slots[place + 1u] { merged_columns[slot] = columns[place]; }
    if VALUED {
        let value = arc_values[origins[place]];
        if SUMS {
            atomicAdd(&merged_values[slot], value);
        } else if UNITES {
            atomicOr(&merged_values[slot], value);
        } else {
            atomicMin(&merged_values[slot], value);
        }
    }
}
