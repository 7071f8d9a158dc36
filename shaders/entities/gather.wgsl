// Copies the rows of the listed nodes from a layout's positions.

struct Params {
    count: u32,
    dim: u32,
}

var<uniform> params: Params;
var<storage> positions: array<f32>;
var<storage> listed: array<u32>;
var<storage, read_write> gathered: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group_index(id) * 256u + lane;
    if index < params.count {
        gathered[index] = positions[listed[index / params.dim] * params.dim + index % params.dim];
    }
}
