// Fills one window of renumbered rows with those of its arcs that lie in one window of the original rows.

struct Params {
    source_first: u32,
    source_count: u32,
}

var<uniform> params: Params;
var<storage> source_rows: array<u32>;
var<storage> source_offsets: array<u32>;
var<storage> source_neighbors: array<u32>;
var<storage> source_weights: array<f32>;
var<storage> slots: array<u32>;
var<storage, read_write> neighbors: array<u32>;
var<storage, read_write> weights: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let share = share_of(group, lane);
    var source_row = share.row;
    if MOVES_ROWS { source_row = source_rows[share.row]; }
    // This wraps, so an arc before the source window counts as far past it.
    let shift = source_offsets[source_row] - params.source_first + window.first_arc - offsets[share.row];
    for (var first = share.first + share.lane; first < share.end; first += 4u * share.lanes) {
        copy_arc(first, share.end, shift);
        copy_arc(first + share.lanes, share.end, shift);
        copy_arc(first + 2u * share.lanes, share.end, shift);
        copy_arc(first + 3u * share.lanes, share.end, shift);
    }
}

fn copy_arc(arc: u32, end: u32, shift: u32) {
    let source = arc + shift;
    if arc >= end || source >= params.source_count { return; }
    var neighbor = source_neighbors[source];
    if MOVES_COLUMNS { neighbor = slots[neighbor]; }
    neighbors[arc] = neighbor;
    if WEIGHTED { weights[arc] = source_weights[source]; }
}
