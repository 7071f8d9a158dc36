// G3: copies the nodes into sorted order. Massless copies of the last one fill the last leaf.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage> order: array<u32>;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> radius: array<f32>;
var<storage, read_write> bodies: array<vec4f>;
var<storage, read_write> body_radii: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = group * 256u + lane;
    if idle(group) || index / 32u * 32u >= params.count { return; }
    let slot = order[min(index, params.count - 1u)];
    bodies[index] = body_of(position[slot], select(0.0, mass[slot], index < params.count));
    if OVERLAP { body_radii[index] = radius[slot]; }
}
