// Writes c = alpha sums + beta c, four elements of a row at a time.

struct Output {
    alpha: f32,
    beta: f32,
    c_offset: u32,
    c_rows: u32,
    c_columns: u32,
    c_row_stride: u32, // a negative stride wraps around
    c_column_stride: u32,
    c_layer_stride: u32, // a split product writes one layer for each share of the depth
    c_lowest: i32, // the diagonals, column - row, that are written
    c_highest: i32,
}

var<uniform> output: Output;
var<storage, read_write> c: array<f32>;
var<storage, read_write> c_fours: array<vec4f>;

// Whether the square or oblong of `size` rows and columns at `corner` has no element to be written.
fn is_left_out(corner: vec2u, size: vec2u) -> bool {
    let diagonal = i32(corner.y) - i32(corner.x);
    return (diagonal + i32(size.y) <= output.c_lowest) | (diagonal - i32(size.x) >= output.c_highest);
}

fn store_one(at: u32, scaled: f32) {
    if output.beta == 0f { c[at] = scaled; } else { c[at] = fma(output.beta, c[at], scaled); }
}

// `column` is a multiple of 4.
fn store(layer: u32, row: u32, column: u32, sums: vec4f) {
    let columns = column + vec4u(0u, 1u, 2u, 3u);
    let diagonals = vec4i(columns) - i32(row);
    let in_band = (diagonals >= vec4i(output.c_lowest)) & (diagonals <= vec4i(output.c_highest));
    let wanted = in_band & (columns < vec4u(output.c_columns)) & vec4(row < output.c_rows);
    if !any(wanted) { return; }
    let start = output.c_offset + layer * output.c_layer_stride + row * output.c_row_stride;
    var value = output.alpha * sums;
    if VECTOR_STORES {
        let at = (start + column) / 4u;
        if output.beta != 0f { value = fma(vec4f(output.beta), c_fours[at], value); }
        if all(wanted) {
            c_fours[at] = value;
        } else {
            if wanted.x { c_fours[at].x = value.x; }
            if wanted.y { c_fours[at].y = value.y; }
            if wanted.z { c_fours[at].z = value.z; }
            if wanted.w { c_fours[at].w = value.w; }
        }
    } else {
        let at = start + columns * output.c_column_stride;
        if wanted.x { store_one(at.x, value.x); }
        if wanted.y { store_one(at.y, value.y); }
        if wanted.z { store_one(at.z, value.z); }
        if wanted.w { store_one(at.w, value.w); }
    }
}
