enable f16;
enable wgpu_cooperative_matrix;

// One tile of the product of two factors from split_halves. A subgroup sums a patch of 4 x 2 blocks of 16 x 16, each as
// high x high + high x low + low x high. Every block has a name of its own: in an array it would not stay in registers.

struct Params {
    tile_rows: u32,
    tile_columns: u32,
    blocks: u32, // along the depth
    c_lowest: i32, // the diagonals, column - row, that are needed
    c_highest: i32,
}

alias OfA = coop_mat16x16<f16, A>;
alias OfB = coop_mat16x16<f16, B>;
alias Sum = coop_mat16x16<f32, C>;

const PATCHES_ACROSS = TILE_COLUMNS / 32u;
const PATCHES = TILE_ROWS / 64u * PATCHES_ACROSS;

var<uniform> params: Params;
var<storage> a_halves: array<f16>;
var<storage> b_halves: array<f16>;
var<storage, read_write> product: array<f32>;

// Tensor cores cut their sums off where others round, which would add up. So each block starts from zero.
fn block_product(a_high: OfA, a_low: OfA, b_high: OfB, b_low: OfB) -> Sum {
    var zero: Sum;
    return coopMultiplyAdd(a_high, b_high, coopMultiplyAdd(a_high, b_low, coopMultiplyAdd(a_low, b_high, zero)));
}

fn add_row(
    left: ptr<function, Sum>,
    right: ptr<function, Sum>,
    at: u32,
    left_high: OfB,
    left_low: OfB,
    right_high: OfB,
    right_low: OfB,
) {
    let high = coopLoadT<OfA>(&a_halves[at], 16u);
    let low = coopLoadT<OfA>(&a_halves[at + 256u], 16u);
    *left += block_product(high, low, left_high, left_low);
    *right += block_product(high, low, right_high, right_low);
}

fn store_row(left: Sum, right: Sum, row: u32, column: u32) {
    let stride = params.tile_columns * TILE_COLUMNS;
    let left_place = &product[16u * (row * stride + column)];
    let right_place = &product[16u * (row * stride + column + 1u)];
    coopStoreT(left, left_place, stride);
    coopStoreT(right, right_place, stride);
}

// `first` counts in blocks.
fn sum_patch(first: vec2u) {
    var left_0: Sum; var right_0: Sum;
    var left_1: Sum; var right_1: Sum;
    var left_2: Sum; var right_2: Sum;
    var left_3: Sum; var right_3: Sum;
    let stride = 512u * params.blocks;
    for (var block = 0u; block < params.blocks; block++) {
        let at = first * stride + 512u * block;
        let left_high = coopLoad<OfB>(&b_halves[at.y], 16u);
        let left_low = coopLoad<OfB>(&b_halves[at.y + 256u], 16u);
        let right_high = coopLoad<OfB>(&b_halves[at.y + stride], 16u);
        let right_low = coopLoad<OfB>(&b_halves[at.y + stride + 256u], 16u);
        add_row(&left_0, &right_0, at.x, left_high, left_low, right_high, right_low);
        add_row(&left_1, &right_1, at.x + stride, left_high, left_low, right_high, right_low);
        add_row(&left_2, &right_2, at.x + 2u * stride, left_high, left_low, right_high, right_low);
        add_row(&left_3, &right_3, at.x + 3u * stride, left_high, left_low, right_high, right_low);
    }
    store_row(left_0, right_0, first.x, first.y);
    store_row(left_1, right_1, first.x + 1u, first.y);
    store_row(left_2, right_2, first.x + 2u, first.y);
    store_row(left_3, right_3, first.x + 3u, first.y);
}

@compute @workgroup_size(32u * PATCHES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let corner = vec2u(TILE_ROWS, TILE_COLUMNS) * tile_at(group, vec2u(params.tile_rows, params.tile_columns));
    let diagonal = i32(corner.y) - i32(corner.x);
    if (diagonal + i32(TILE_COLUMNS) <= params.c_lowest) | (diagonal - i32(TILE_ROWS) >= params.c_highest) { return; }
    for (var index = subgroup; index < PATCHES; index += subgroups) {
        sum_patch(corner / 16u + vec2u(index / PATCHES_ACROSS * 4u, index % PATCHES_ACROSS * 2u));
    }
}
