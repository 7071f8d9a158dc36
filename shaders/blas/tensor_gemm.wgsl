enable f16;
enable wgpu_cooperative_matrix;

// One tile of the product of two factors from split_halves. A subgroup sums a patch of 4 x BLOCKS_ACROSS blocks of
// 16 x 16, each as high x high + high x low + low x high.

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

const PATCHES_ACROSS = TILE_COLUMNS / 16u / BLOCKS_ACROSS;
const PATCHES = TILE_ROWS / 64u * PATCHES_ACROSS;

var<uniform> params: Params;
var<storage> a_halves: array<f16>;
var<storage> b_halves: array<f16>;
var<storage, read_write> product: array<f32>;

fn add_block(sum: Sum, a_high: OfA, a_low: OfA, b_high: OfB, b_low: OfB) -> Sum {
    return coopMultiplyAdd(a_high, b_high, coopMultiplyAdd(a_high, b_low, coopMultiplyAdd(a_low, b_high, sum)));
}

fn store_block(sum: Sum, row: u32, column: u32) {
    let stride = params.tile_columns * TILE_COLUMNS;
    let place = &product[16u * (row * stride + column)];
    coopStoreT(sum, place, stride);
}

// `first` counts in blocks.
fn sum_patch(first: vec2u) {
    var sums: array<array<Sum, BLOCKS_ACROSS>, 4>;
    let stride = 512u * params.blocks;
    for (var block = 0u; block < params.blocks; block++) {
        let at = first * stride + 512u * block;
        var b_high: array<OfB, BLOCKS_ACROSS>;
        var b_low: array<OfB, BLOCKS_ACROSS>;
        for (var across = 0u; across < BLOCKS_ACROSS; across++) {
            b_high[across] = coopLoad<OfB>(&b_halves[at.y + across * stride], 16u);
            b_low[across] = coopLoad<OfB>(&b_halves[at.y + across * stride + 256u], 16u);
        }
        for (var down = 0u; down < 4u; down++) {
            let a_high = coopLoadT<OfA>(&a_halves[at.x + down * stride], 16u);
            let a_low = coopLoadT<OfA>(&a_halves[at.x + down * stride + 256u], 16u);
            for (var across = 0u; across < BLOCKS_ACROSS; across++) {
                sums[down][across] = add_block(sums[down][across], a_high, a_low, b_high[across], b_low[across]);
            }
        }
    }
    for (var down = 0u; down < 4u; down++) {
        for (var across = 0u; across < BLOCKS_ACROSS; across++) {
            store_block(sums[down][across], first.x + down, first.y + across);
        }
    }
}

@compute @workgroup_size(32u * PATCHES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let corner = vec2u(TILE_ROWS, TILE_COLUMNS) * tile_at(group, vec2u(params.tile_rows, params.tile_columns));
    let diagonal = i32(corner.y) - i32(corner.x);
    if (diagonal + i32(TILE_COLUMNS) <= params.c_lowest) | (diagonal - i32(TILE_ROWS) >= params.c_highest) { return; }
    for (var index = subgroup; index < PATCHES; index += subgroups) {
        sum_patch(corner / 16u + vec2u(index / PATCHES_ACROSS * 4u, index % PATCHES_ACROSS * BLOCKS_ACROSS));
    }
}
