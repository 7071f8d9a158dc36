// A workgroup's tile of a product, which stays in its registers.
//
// Slabs of A and B, DEPTH deep, pass through workgroup memory: one is multiplied while the next is on its way there.
// A thread keeps ROW_QUADS x COLUMN_QUADS blocks of 4 x 4 sums. The work on a slab is spelt out as calls, not as loops,
// so that every index is a constant and the sums stay in registers with any driver.
//
// The kernel says how to read its factors (`depths_from`, `a_lines`, `a_by_depth`, and the same for B) and how to `add`
// two of their elements to a sum.

// What a thread multiplies at one depth.
struct Factors {
    of_a: array<vec4f, ROW_QUADS>,
    of_b: array<vec4f, COLUMN_QUADS>,
}

const THREADS_DOWN = TILE_ROWS / (4u * ROW_QUADS);
const THREADS_ACROSS = TILE_COLUMNS / (4u * COLUMN_QUADS);
const THREADS = THREADS_DOWN * THREADS_ACROSS;
const A_BLOCKS = TILE_ROWS * DEPTH / 16u;
const B_BLOCKS = TILE_COLUMNS * DEPTH / 16u;
const_assert A_BLOCKS + B_BLOCKS <= THREADS;

// For each depth, a slab has the tile's rows of A and then its columns of B. The padding after every four depths
// puts threads that store a transposed block on different banks.
const LINE = (TILE_ROWS + TILE_COLUMNS) / 4u;
const FOUR_LINES = 4u * LINE + 32u / DEPTH;
const SLAB = FOUR_LINES * DEPTH / 4u;

var<workgroup> slabs: array<vec4f, 2u * SLAB>;
var<private> sums: array<array<mat4x4f, COLUMN_QUADS>, ROW_QUADS>;
var<private> pending: Factors;
var<private> fetched: mat4x4f;

// Which quad of rows and which quad of depths block `index` of a slab is. Neighbours are neighbours in memory.
fn block_at(index: u32, along_depth: bool, rows: u32) -> vec2u {
    if along_depth { return vec2u(index / (DEPTH / 4u), index % (DEPTH / 4u)); }
    return vec2u(index % (rows / 4u), index / (rows / 4u));
}

// The first threads each move a block of 4 x 4 of A, and the last ones a block of B. The two stay apart up to their
// stores: with one path for both, NVIDIA's compiler waits for each load at once, which costs a quarter of the speed.
fn fetch(corner: vec2u, lane: u32, k: u32, at_edge: bool) {
    if lane < A_BLOCKS {
        let at = 4u * block_at(lane, A_ALONG_DEPTH, TILE_ROWS);
        fetched = a_lines(corner.x + at.x, depths_from(k + at.y, at_edge));
    }
    if lane >= THREADS - B_BLOCKS {
        let at = 4u * block_at(lane % B_BLOCKS, B_ALONG_DEPTH, TILE_COLUMNS);
        fetched = b_lines(corner.y + at.x, depths_from(k + at.y, at_edge));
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
    if lane < A_BLOCKS {
        let at = block_at(lane, A_ALONG_DEPTH, TILE_ROWS);
        stash_block(slab, at, a_by_depth(fetched, k + 4u * at.y, at_edge));
    }
    if lane >= THREADS - B_BLOCKS {
        let at = block_at(lane % B_BLOCKS, B_ALONG_DEPTH, TILE_COLUMNS);
        stash_block(slab + TILE_ROWS / 4u, at, b_by_depth(fetched, k + 4u * at.y, at_edge));
    }
    workgroupBarrier();
}

fn add_forwards(down: u32, row: u32, across: u32) {
    let x = pending.of_a[down][row];
    let y = pending.of_b[across];
    let old = sums[down][across][row];
    let new_sums = vec4f(add(x, y.x, old.x), add(x, y.y, old.y), add(x, y.z, old.z), add(x, y.w, old.w));
    sums[down][across][row] = new_sums;
}

fn add_backwards(down: u32, row: u32, across: u32) {
    let x = pending.of_a[down][row];
    let y = pending.of_b[across];
    let old = sums[down][across][row];
    let reversed = vec4f(add(x, y.w, old.w), add(x, y.z, old.z), add(x, y.y, old.y), add(x, y.x, old.x));
    sums[down][across][row] = reversed.wzyx;
}

// There and back, so that each product has a factor in common with the one before and need not read it again.
fn add_two_rows(down: u32, row: u32) {
    add_forwards(down, row, 0u);
    if COLUMN_QUADS > 1u {
        add_forwards(down, row, COLUMN_QUADS - 1u);
        add_backwards(down, row + 1u, COLUMN_QUADS - 1u);
    }
    add_backwards(down, row + 1u, 0u);
}

fn add_quad(down: u32) {
    add_two_rows(down, 0u);
    add_two_rows(down, 2u);
}

fn add_pending() {
    add_quad(0u);
    if ROW_QUADS > 1u { add_quad(1u); }
    if ROW_QUADS > 2u {
        add_quad(2u);
        add_quad(3u);
    }
}

fn factors_at(at: vec2u) -> Factors {
    var factors: Factors;
    factors.of_a[0] = slabs[at.x];
    factors.of_b[0] = slabs[at.y];
    if ROW_QUADS > 1u { factors.of_a[1u % ROW_QUADS] = slabs[at.x + THREADS_DOWN]; }
    if COLUMN_QUADS > 1u { factors.of_b[COLUMN_QUADS - 1u] = slabs[at.y + THREADS_ACROSS]; }
    if ROW_QUADS > 2u {
        factors.of_a[2u % ROW_QUADS] = slabs[at.x + 2u * THREADS_DOWN];
        factors.of_a[3u % ROW_QUADS] = slabs[at.x + 3u * THREADS_DOWN];
    }
    return factors;
}

// Multiplying lags one depth behind reading, so there is work to do while a read is under way, even after a barrier.
fn add_depth(at: vec2u) {
    let next = factors_at(at);
    add_pending();
    pending = next;
}

fn add_three_more_depths(at: vec2u) {
    add_depth(at + LINE);
    add_depth(at + 2u * LINE);
    add_depth(at + 3u * LINE);
}

fn add_four_depths(at: vec2u) {
    add_depth(at);
    add_three_more_depths(at);
}

// All but its first depth.
fn add_rest_of_slab(at: vec2u) {
    add_three_more_depths(at);
    if DEPTH > 4u { add_four_depths(at + FOUR_LINES); }
    if DEPTH > 8u {
        add_four_depths(at + 2u * FOUR_LINES);
        add_four_depths(at + 3u * FOUR_LINES);
    }
}

fn sums_of(down: u32, across: u32) -> mat4x4f {
    var quad = sums[0];
    if down == 1u { quad = sums[1u % ROW_QUADS]; }
    if down == 2u { quad = sums[2u % ROW_QUADS]; }
    if down == 3u { quad = sums[3u % ROW_QUADS]; }
    var block = quad[0];
    if across == 1u { block = quad[COLUMN_QUADS - 1u]; }
    return block;
}

// Each 32 threads cover a patch of 4 x 8 quads, in an order in which neighbours read the same words.
fn place_in_tile(lane: u32) -> vec2u {
    let patches_across = THREADS_ACROSS / 8u;
    let corner = vec2u(lane / 32u / patches_across * 4u, lane / 32u % patches_across * 8u);
    return corner + vec2u((lane & 1u) | ((lane >> 3u) & 2u), (lane >> 1u) & 7u);
}

// The last slab may be short. It goes first, so that the loop has no edge to mind. This ends with a barrier.
fn load_last_slab(corner: vec2u, lane: u32, last: u32) {
    fetch(corner, lane, last, true);
    stash(0u, lane, last, true);
}

// Adds that slab, and the ones from the depth `first` up to it.
fn add_slabs(corner: vec2u, lane: u32, first: u32, last: u32) {
    let in_slab = place_in_tile(lane) + vec2u(0u, TILE_ROWS / 4u);
    pending = factors_at(in_slab);
    var k = first;
    var slab = 0u;
    loop {
        if k < last { fetch(corner, lane, k, false); }
        add_rest_of_slab(slab + in_slab);
        if k >= last { break; }
        slab = SLAB - slab;
        stash(slab, lane, k, false);
        add_depth(slab + in_slab);
        k += DEPTH;
    }
    add_pending();
}
