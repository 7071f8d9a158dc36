// Appends the sorted arcs of a piece to their rows. A first pass finds how far the arcs of each row move.

struct Params {
    node_count: u32,
    moves: u32,
}

var<uniform> params: Params;
var<storage> rows: array<u32>;
var<storage> origins: array<u32>; // each arc's edge in the piece
var<storage> far_ends: array<u32>;
var<storage> edge_weights: array<f32>;
var<storage, read_write> cursors: array<u32>; // where each row goes on
var<storage, read_write> shifts: array<u32>;
var<storage, read_write> neighbors: array<u32>;
var<storage, read_write> weights: array<f32>;

fn each(index: u32) {
    let row = rows[index];
    if row == params.node_count { return; }
    if params.moves == 0u {
        // This may wrap.
        if index == 0u || rows[max(index, 1u) - 1u] != row { shifts[row] = cursors[row] - index; }
        return;
    }
    let arc = shifts[row] + index;
    let origin = origins[index];
    neighbors[arc] = far_ends[origin];
    if WEIGHTED { weights[arc] = edge_weights[origin]; }
    if index + 1u == extent.count || rows[min(index + 1u, extent.count - 1u)] != row { cursors[row] = arc + 1u; }
}
