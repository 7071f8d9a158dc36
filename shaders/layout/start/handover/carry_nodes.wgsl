// Gives each node that the earlier layout has its position, and its last force or velocity. Both go to node order.

struct Params {
    old_dim: u32,
    old_stride: u32,
    keeps_motion: u32,
    factor: f32,
}

const NEW_NODE = 0xffffffffu;
const FARTHEST = 1e12;

var<uniform> params: Params;
var<storage> sources: array<u32>;
var<storage> old_position: array<f32>;
var<storage> old_previous: array<f32>;
var<storage, read_write> published: array<f32>;
var<storage, read_write> force: array<f32>;

fn each(node: u32) {
    let source = sources[node];
    if source == NEW_NODE { return; }
    for (var axis = 0u; axis < min(DIM, params.old_dim); axis++) {
        let old = source * params.old_stride + axis;
        published[node * DIM + axis] = clamp(params.factor * old_position[old], -FARTHEST, FARTHEST);
        if params.keeps_motion == 1u { force[node * DIM + axis] = old_previous[old]; }
    }
}
