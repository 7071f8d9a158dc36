// One tile of C for each workgroup, over one share of the depth.
//
// Slabs of A and B, DEPTH deep, pass through workgroup memory: one is multiplied while the next is on its way there.
// A thread keeps ROW_QUADS x COLUMN_QUADS blocks of 4 x 4 sums. The work on a slab is spelt out as calls, not as loops,
// so that every index is a constant and the sums stay in registers with any driver.

struct Params {
    share: u32, // the depth of one layer, a multiple of DEPTH
}

const THREADS_DOWN = TILE_ROWS / (4u * ROW_QUADS);
const THREADS_ACROSS = TILE_COLUMNS / (4u * COLUMN_QUADS);
const THREADS = THREADS_DOWN * THREADS_ACROSS;
const A_BLOCKS = TILE_ROWS * DEPTH / 16u;
const B_BLOCKS = TILE_COLUMNS * DEPTH / 16u;
// With enough threads, some fetch a block of A and others one of B. Otherwise each fetches both.
const ONE_BLOCK_EACH = A_BLOCKS + B_BLOCKS <= THREADS;

// For each depth, a slab has the tile's rows of A and then its columns of B. The padding after every four depths
// puts threads that store a transposed block on different banks.
const LINE = (TILE_ROWS + TILE_COLUMNS) / 4u;
const FOUR_LINES = 4u * LINE + 32u / DEPTH;
const SLAB = FOUR_LINES * DEPTH / 4u;

var<uniform> params: Params;
var<workgroup> slabs: array<vec4f, 2u * SLAB>;
var<private> sums: array<array<mat4x4f, COLUMN_QUADS>, ROW_QUADS>;
var<private> fetched: array<mat4x4f, 2>;

// Which quad of rows and which quad of depths block `index` of a slab is. Neighbours are neighbours in memory.
fn block_at(index: u32, along_depth: bool, rows: u32) -> vec2u {
    if along_depth { return vec2u(index / (DEPTH / 4u), index % (DEPTH / 4u)); }
    return vec2u(index % (rows / 4u), index / (rows / 4u));
}

fn fetches_a(lane: u32) -> bool {
    return (A_BLOCKS == THREADS) | (lane < A_BLOCKS);
}

fn fetches_b(lane: u32) -> bool {
    return (B_BLOCKS == THREADS) | (lane >= THREADS - B_BLOCKS);
}

fn fetch(corner: vec2u, lane: u32, k: u32, at_edge: bool) {
    if fetches_a(lane) {
        let at = 4u * block_at(lane, A_ALONG_DEPTH, TILE_ROWS);
        fetched[0] = a_lines(corner.x + at.x, k + at.y, at_edge);
    }
    if fetches_b(lane) {
        let at = 4u * block_at(lane % B_BLOCKS, B_ALONG_DEPTH, TILE_COLUMNS);
        fetched[u32(!ONE_BLOCK_EACH)] = b_lines(corner.y + at.x, k + at.y, at_edge);
    }
}

fn stash_block(start: u32, at: vec2u, block: mat4x4f) {
    let first = start + at.y * FOUR_LINES + at.x;
    slabs[first] = block[0];
    slabs[first + LINE] = block[1];
    slabs[first + 2u * LINE] = block[2];
    slabs[first + 3u * LINE] = block[3];
}

fn stash(slab: u32, lane: u32, k: u32, at_edge: bool) {
    if fetches_a(lane) {
        let at = block_at(lane, A_ALONG_DEPTH, TILE_ROWS);
        stash_block(slab, at, by_depth(fetched[0], A_ALONG_DEPTH, k + 4u * at.y, at_edge));
    }
    if fetches_b(lane) {
        let at = block_at(lane % B_BLOCKS, B_ALONG_DEPTH, TILE_COLUMNS);
        let block = by_depth(fetched[u32(!ONE_BLOCK_EACH)], B_ALONG_DEPTH, k + 4u * at.y, at_edge);
        stash_block(slab + TILE_ROWS / 4u, at, block);
    }
    workgroupBarrier();
}

fn add_block(down: u32, across: u32, of_a: vec4f, of_b: vec4f) {
    let old = sums[down][across];
    sums[down][across] = mat4x4f(
        fma(of_a.xxxx, of_b, old[0]),
        fma(of_a.yyyy, of_b, old[1]),
        fma(of_a.zzzz, of_b, old[2]),
        fma(of_a.wwww, of_b, old[3]),
    );
}

fn add_quad(down: u32, of_a: vec4f, of_b: mat2x4f) {
    add_block(down, 0u, of_a, of_b[0]);
    if COLUMN_QUADS > 1u { add_block(down, COLUMN_QUADS - 1u, of_a, of_b[1]); }
}

fn add_depth(at: vec2u) {
    let of_b = mat2x4f(slabs[at.y], slabs[at.y + (COLUMN_QUADS - 1u) * THREADS_ACROSS]);
    add_quad(0u, slabs[at.x], of_b);
    if ROW_QUADS > 1u { add_quad(1u, slabs[at.x + THREADS_DOWN], of_b); }
    if ROW_QUADS > 2u {
        add_quad(2u, slabs[at.x + 2u * THREADS_DOWN], of_b);
        add_quad(3u, slabs[at.x + 3u * THREADS_DOWN], of_b);
    }
}

fn add_four_depths(at: vec2u) {
    add_depth(at);
    add_depth(at + LINE);
    add_depth(at + 2u * LINE);
    add_depth(at + 3u * LINE);
}

fn add_slab(at: vec2u) {
    add_four_depths(at);
    if DEPTH > 4u { add_four_depths(at + FOUR_LINES); }
    if DEPTH > 8u {
        add_four_depths(at + 2u * FOUR_LINES);
        add_four_depths(at + 3u * FOUR_LINES);
    }
}

fn store_block(layer: u32, first: vec2u, down: u32, across: u32) {
    let at = first + 4u * vec2u(down * THREADS_DOWN, across * THREADS_ACROSS);
    let block = sums[down][across];
    store(layer, at.x, at.y, block[0]);
    store(layer, at.x + 1u, at.y, block[1]);
    store(layer, at.x + 2u, at.y, block[2]);
    store(layer, at.x + 3u, at.y, block[3]);
}

fn store_quad(layer: u32, first: vec2u, down: u32) {
    store_block(layer, first, down, 0u);
    if COLUMN_QUADS > 1u { store_block(layer, first, down, COLUMN_QUADS - 1u); }
}

// Each 32 threads cover a patch of 4 x 8 quads, in an order in which neighbours read the same words.
fn place_in_tile(lane: u32) -> vec2u {
    let patches_across = THREADS_ACROSS / 8u;
    let corner = vec2u(lane / 32u / patches_across * 4u, lane / 32u % patches_across * 8u);
    return corner + vec2u((lane & 1u) | ((lane >> 3u) & 2u), (lane >> 1u) & 7u);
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
    let place = place_in_tile(lane);

    // The last slab may be short. It goes first, so that the loop has no edge to mind.
    var k = layer * params.share;
    let last = (min(k + params.share, operands.depth) - 1u) / DEPTH * DEPTH;
    fetch(corner, lane, last, true);
    stash(0u, lane, last, true);
    var slab = 0u;
    loop {
        if k < last { fetch(corner, lane, k, false); }
        add_slab(slab + place + vec2u(0u, TILE_ROWS / 4u));
        if k >= last { break; }
        slab = SLAB - slab;
        stash(slab, lane, k, false);
        k += DEPTH;
    }

    let first = corner + 4u * place;
    store_quad(layer, first, 0u);
    if ROW_QUADS > 1u { store_quad(layer, first, 1u); }
    if ROW_QUADS > 2u {
        store_quad(layer, first, 2u);
        store_quad(layer, first, 3u);
    }
}
