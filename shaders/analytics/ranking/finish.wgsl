// Ends a ranking that took several phases, so that its reports count the iterations of them all.

struct Params {
    iterations: u32,
    residual: f32,
}

var<uniform> params: Params;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    if idle(group_index(id)) { return; }
    control.iteration = params.iterations - 1u; // the end of this step adds one
    control.residual = params.residual;
    control.stop = STOP_CONVERGED;
}
