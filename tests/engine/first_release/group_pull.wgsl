// Adds a spring from each node to its group's home. The layout's buffers are in slot order, and `homes` in node order.

struct Params {
    count: u32,
    strength: f32,
}

var<uniform> params: Params;
var<storage> homes: array<vec2f>;
var<storage> node: array<u32>;
var<storage> position: array<vec2f>;
var<storage> mass: array<f32>;
var<storage, read_write> force: array<vec2f>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let slot = group * 256u + lane;
    if idle(group) || slot >= params.count { return; }
    force[slot] += params.strength * mass[slot] * (homes[node[slot]] - position[slot]);
}
