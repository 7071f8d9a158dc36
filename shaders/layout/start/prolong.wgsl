// Gives each node the coordinates of its cluster.

struct Params {
    dim: u32,
}

var<uniform> params: Params;
var<storage> parents: array<u32>;
var<storage> coarse: array<f32>;
var<storage, read_write> fine: array<f32>;

fn each(index: u32) {
    fine[index] = coarse[parents[index / params.dim] * params.dim + index % params.dim];
}
