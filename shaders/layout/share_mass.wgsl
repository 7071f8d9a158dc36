// Gives each node a mass of 1, and its share of `spare_mass`.

struct Params {
    count: u32,
    spare_mass: f32,
}

var<uniform> params: Params;
var<uniform> total: f32;
var<storage> shares: array<f32>;
var<storage, read_write> masses: array<f32>;

// The bits are compared, since a compiler may assume that no float is NaN.
fn is_amount(value: f32) -> bool {
    return bitcast<u32>(value) < 0x7f800000u || bitcast<u32>(value) == 0x80000000u;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let node = group * 256u + lane;
    if idle(group) || node >= params.count { return; }
    var share = 1.0 / f32(params.count);
    if !is_amount(shares[node]) || !is_amount(total) {
        control.fault = FAULT_NOT_FINITE;
    } else if total > 0.0 {
        share = shares[node] / total;
    }
    masses[node] = 1.0 + params.spare_mass * share;
}
