// One tile of C for each workgroup, over one share of the depth.

struct Params {
    share: u32, // the depth of one layer, a multiple of DEPTH
}

var<uniform> params: Params;

fn a_by_depth(lines: mat4x4f, k: u32, at_edge: bool) -> mat4x4f {
    return by_depth(lines, A_ALONG_DEPTH, k, at_edge);
}

fn b_by_depth(lines: mat4x4f, k: u32, at_edge: bool) -> mat4x4f {
    return by_depth(lines, B_ALONG_DEPTH, k, at_edge);
}

fn add(of_a: f32, of_b: f32, sum: f32) -> f32 {
    return fma(of_a, of_b, sum);
}

// This one is a loop, because a software driver takes seconds to compile so many stores.
fn store_sums(layer: u32, first: vec2u) {
    for (var index = 0u; index < ROW_QUADS * COLUMN_QUADS; index++) {
        let block = sums_of(index / COLUMN_QUADS, index % COLUMN_QUADS);
        let at = first + 4u * vec2u(index / COLUMN_QUADS * THREADS_DOWN, index % COLUMN_QUADS * THREADS_ACROSS);
        store(layer, at.x, at.y, block[0]);
        store(layer, at.x + 1u, at.y, block[1]);
        store(layer, at.x + 2u, at.y, block[2]);
        store(layer, at.x + 3u, at.y, block[3]);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let size = vec2u(TILE_ROWS, TILE_COLUMNS);
    let tiles = (vec2u(output.c_rows, output.c_columns) + size - 1u) / size;
    let layer = group / (tiles.x * tiles.y);
    let corner = size * tile_at(group % (tiles.x * tiles.y), tiles);
    if is_left_out(corner, size) { return; }

    let first = layer * params.share;
    let last = (min(first + params.share, operands.depth) - 1u) / DEPTH * DEPTH;
    load_last_slab(corner, lane, last);
    add_slabs(corner, lane, first, last);
    store_sums(layer, corner + 4u * place_in_tile(lane));
}
