// The second pass of a product: adds its layers in a fixed order and writes C. With no layers it only scales C.

struct Params {
    layers: u32,
    parts: u32, // threads that share the layers of four elements
    row_quads: u32, // the strides of `partial_sums`
    layer_quads: u32,
}

var<uniform> params: Params;
var<storage> partial_sums: array<vec4f>;
var<storage> row_exponents: array<i32>;
var<storage> column_exponents: array<vec4i>;

// In two steps, since the whole power of two may be out of range while the result is not.
fn times_power_of_two(value: vec4f, exponent: vec4i) -> vec4f {
    let half = clamp(exponent / 2, vec4i(-126), vec4i(126));
    return value * power_of_two(half) * power_of_two(clamp(exponent - half, vec4i(-126), vec4i(126)));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let quads = 256u / params.parts;
    let part = lane / quads;
    let index = group * quads + lane % quads;
    let across = (output.c_columns + 3u) / 4u;
    let row = index / across;
    let quad = index % across;
    var sum = vec4f();
    if row < output.c_rows {
        for (var layer = part; layer < params.layers; layer += params.parts) {
            sum += partial_sums[layer * params.layer_quads + row * params.row_quads + quad];
        }
        if SCALED { sum = times_power_of_two(sum, row_exponents[row] + column_exponents[quad]); }
    }
    sum = sum_parts(sum, lane, part, params.parts, quads);
    if part == 0u { store(0u, row, 4u * quad, sum); }
}
