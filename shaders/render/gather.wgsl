// Copies the positions of the listed nodes.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage> listed: array<u32>;
var<storage, read_write> gathered: array<vec3f>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group_index(id) * 256u + lane;
    if index < params.count { gathered[index] = position_of(listed[index]); }
}
