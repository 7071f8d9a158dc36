// Joins pieces of an old array and of one that the host has built. Old values may be nodes, which then get their new
// numbers.

struct Params {
    old_count: u32,
    piece_count: u32,
    run_count: u32,
}

var<uniform> params: Params;
// First the pieces: where each starts, and its source in `old` followed by `built`. Then, if the values are nodes, the
// first old and new number of each run of those.
var<storage> runs: array<vec2u>;
var<storage> old: array<u32>;
var<storage> built: array<u32>;
var<storage, read_write> spliced: array<u32>;

// Where the last run in first..end that starts at or before `index` takes it.
fn follow(first: u32, end: u32, index: u32) -> u32 {
    var low = first;
    var high = end;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if runs[middle].x <= index { low = middle; } else { high = middle; }
    }
    return index - runs[low].x + runs[low].y;
}

fn each(index: u32) {
    let source = follow(0u, params.piece_count, index);
    if source >= params.old_count {
        spliced[index] = built[source - params.old_count];
    } else if params.run_count > params.piece_count {
        spliced[index] = follow(params.piece_count, params.run_count, old[source]);
    } else {
        spliced[index] = old[source];
    }
}
