// Multiplies eight columns of B by a triangle of at most 32 rows, or solves for them. A thread has one element.
//
// `kept` gets what the rows outside the triangle need: B as it was for a product, and the solution for a solve.

struct Params {
    alpha: f32,
    rows: u32,
    columns: u32,
    upper: u32,
    unit_diagonal: u32,
    a_offset: u32,
    a_row_stride: u32, // a negative stride wraps around
    a_column_stride: u32,
    b_offset: u32,
    b_row_stride: u32,
    b_column_stride: u32,
    kept_offset: u32,
    kept_row_stride: u32,
    kept_column_stride: u32,
}

var<uniform> params: Params;
var<storage> a: array<f32>;
var<storage, read_write> b: array<f32>;
var<storage, read_write> kept: array<f32>;
var<workgroup> triangle: array<array<f32, 33>, 32>;
var<workgroup> known: array<f32, 256>;

// An upper triangle is a lower one with its rows and columns counted from the end.
fn stored(row: u32) -> u32 {
    return select(row, params.rows - 1u - row, params.upper != 0u);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let row = lane / 8u;
    let column = 8u * group + lane % 8u;
    let inside = (row < params.rows) & (column < params.columns);
    let at = params.b_offset + stored(row) * params.b_row_stride + column * params.b_column_stride;
    if row < params.rows {
        for (var k = lane % 8u; k + params.unit_diagonal <= row; k += 8u) {
            let within = stored(row) * params.a_row_stride + stored(k) * params.a_column_stride;
            triangle[row][k] = a[params.a_offset + within];
        }
    }
    var value = 0f;
    if inside { value = b[at]; }
    known[lane] = value;
    workgroupBarrier();

    if SOLVE {
        for (var k = 0u; k < params.rows; k++) {
            if row == k {
                if params.unit_diagonal == 0u { value /= triangle[k][k]; }
                known[lane] = value;
            }
            workgroupBarrier();
            if inside & (row > k) { value = fma(-triangle[row][k], known[8u * k + lane % 8u], value); }
        }
    } else if inside {
        if params.unit_diagonal == 0u { value *= triangle[row][row]; }
        for (var k = 0u; k < row; k++) { value = fma(triangle[row][k], known[8u * k + lane % 8u], value); }
        value *= params.alpha;
    }
    if inside {
        b[at] = value;
        let within = stored(row) * params.kept_row_stride + column * params.kept_column_stride;
        kept[params.kept_offset + within] = known[lane];
    }
}
