// Fills an operand with numbers from `least` to 1 that the host can work out too.

struct Params {
    len: u32,
    seed: u32,
    least: f32,
}

var<uniform> params: Params;
var<storage, read_write> values: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = 256u * group + lane;
    if idle(group) | (index >= params.len) { return; }
    var bits = (index ^ params.seed) * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    values[index] = params.least + (1f - params.least) * f32(bits >> 8u) / 16777216f;
}
