// Reads the two factors of a product in blocks of 4 x 4. Both are seen as rows by depth, so B is seen transposed.
//
// A block that hangs over the last row repeats what lies there, which only reaches sums that nobody stores.

struct Operands {
    depth: u32,
    a_offset: u32,
    a_rows: u32,
    a_row_stride: u32, // a negative stride wraps around
    a_depth_stride: u32,
    b_offset: u32,
    b_rows: u32,
    b_row_stride: u32,
    b_depth_stride: u32,
}

const FOUR = vec4u(0u, 1u, 2u, 3u);

var<uniform> operands: Operands;
var<storage> a: array<f32>;
var<storage> a_fours: array<vec4f>;
var<storage> b: array<f32>;
var<storage> b_fours: array<vec4f>;

// Where a block's four lines start, and where its four elements lie within each line. A line is a row if the factor
// is contiguous `along_depth`.
struct Places {
    lines: vec4u,
    within: vec4u,
}

fn places(along_depth: bool, offset: u32, strides: vec2u, rows: vec4u, depths: vec4u) -> Places {
    let lines = select(depths, rows, along_depth);
    let within = select(rows, depths, along_depth);
    let stride = select(strides.yx, strides, along_depth);
    if VECTOR_LOADS { return Places(offset / 4u + within.x / 4u + lines * (stride.x / 4u), vec4u()); }
    return Places(offset + lines * stride.x, within * stride.y);
}

// Four depths and, `at_edge`, the last one in place of any past it.
fn depths_from(k: u32, at_edge: bool) -> vec4u {
    return select(k + FOUR, min(k + FOUR, vec4u(operands.depth - 1u)), at_edge);
}

fn a_line(at: Places, line: u32) -> vec4f {
    if VECTOR_LOADS {
        return a_fours[at.lines[line]];
    } else {
        let each = at.lines[line] + at.within;
        return vec4f(a[each.x], a[each.y], a[each.z], a[each.w]);
    }
}

fn b_line(at: Places, line: u32) -> vec4f {
    if VECTOR_LOADS {
        return b_fours[at.lines[line]];
    } else {
        let each = at.lines[line] + at.within;
        return vec4f(b[each.x], b[each.y], b[each.z], b[each.w]);
    }
}

// Four rows at any four depths, with the lines as they lie in memory.
fn a_lines(row: u32, depths: vec4u) -> mat4x4f {
    let strides = vec2u(operands.a_row_stride, operands.a_depth_stride);
    let at = places(A_ALONG_DEPTH, operands.a_offset, strides, min(row + FOUR, vec4u(operands.a_rows - 1u)), depths);
    return mat4x4f(a_line(at, 0u), a_line(at, 1u), a_line(at, 2u), a_line(at, 3u));
}

fn b_lines(row: u32, depths: vec4u) -> mat4x4f {
    let strides = vec2u(operands.b_row_stride, operands.b_depth_stride);
    let at = places(B_ALONG_DEPTH, operands.b_offset, strides, min(row + FOUR, vec4u(operands.b_rows - 1u)), depths);
    return mat4x4f(b_line(at, 0u), b_line(at, 1u), b_line(at, 2u), b_line(at, 3u));
}

// The block with one vector of four rows for each depth, and, `at_edge`, zeros past the last depth.
fn by_depth(lines: mat4x4f, along_depth: bool, k: u32, at_edge: bool) -> mat4x4f {
    var block = lines;
    if along_depth { block = transpose(lines); }
    let beyond = vec4(at_edge) & (k + FOUR >= vec4u(operands.depth));
    return mat4x4f(
        select(block[0], vec4f(), beyond.x),
        select(block[1], vec4f(), beyond.y),
        select(block[2], vec4f(), beyond.z),
        select(block[3], vec4f(), beyond.w),
    );
}
