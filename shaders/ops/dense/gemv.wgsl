// A matrix times a vector. `parts` threads share four rows and one layer of the depth, and the result is a row of C.

struct Params {
    parts: u32,
    share: u32, // the depth of one layer, a multiple of 4
    a_lowest: i32, // if BANDED, the diagonals of A, column - row, that count
    a_highest: i32,
}

var<uniform> params: Params;

fn add_column(sum: vec4f, column: vec4f, row: u32, k: u32) -> vec4f {
    let added = fma(column, vec4f(b[operands.b_offset + min(k, operands.depth - 1u) * operands.b_depth_stride]), sum);
    var counts = vec4(k < operands.depth);
    if BANDED {
        let diagonals = i32(k) - vec4i(row + FOUR);
        counts &= (diagonals >= vec4i(params.a_lowest)) & (diagonals <= vec4i(params.a_highest));
    }
    return select(sum, added, counts);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let quads = 256u / params.parts;
    let strips = (operands.a_rows + 4u * quads - 1u) / (4u * quads);
    let layer = group / strips;
    // Neighbouring threads read neighbouring memory.
    let part = select(lane / quads, lane % params.parts, A_ALONG_DEPTH);
    let row = 4u * (group % strips * quads + select(lane % quads, lane / params.parts, A_ALONG_DEPTH));

    var first = layer * params.share;
    var end = min(first + params.share, operands.depth);
    if BANDED {
        first = max(first, u32(max(i32(row) + params.a_lowest, 0)) & ~3u);
        end = min(end, u32(max(i32(row) + 4 + params.a_highest, 0)));
    }
    if row >= operands.a_rows { end = 0u; }
    var sum = vec4f();
    for (var k = first + 4u * part; k < end; k += 4u * params.parts) {
        let block = by_depth(a_lines(row, depths_from(k, true)), A_ALONG_DEPTH, k, false);
        sum = add_column(sum, block[0], row, k);
        sum = add_column(sum, block[1], row, k + 1u);
        sum = add_column(sum, block[2], row, k + 2u);
        sum = add_column(sum, block[3], row, k + 3u);
    }
    sum = sum_parts(sum, lane, part, params.parts, select(quads, 1u, A_ALONG_DEPTH));
    if part == 0u { store(layer, 0u, row, sum); }
}
