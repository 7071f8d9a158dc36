// Moves the solution along `direction`, and measures the residual that is left.

struct Params {
    count: u32,
    chunk: u32,
    symmetric: u32,
    seed: u32,
}

var<uniform> params: Params;
var<storage> state: State;
var<storage> direction: array<f32>;
var<storage> image: array<f32>;
var<storage, read_write> solution: array<f32>;
var<storage, read_write> residual: array<f32>;
var<storage, read_write> partials: array<Sums>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let end = min((group + 1u) * params.chunk, params.count);
    var sums = Sums();
    for (var slot = group * params.chunk + lane; slot < end; slot += 256u) {
        solution[slot] += state.step * direction[slot];
        let left = residual[slot] - state.step * image[slot];
        residual[slot] = left;
        let probe = select(shadow(slot, params.seed), left, params.symmetric == 1u);
        sums = combine(sums, Sums(vec4f(probe * left, 0.0, 0.0, 0.0), abs(left)));
    }
    sums = workgroup_reduce(sums, lane);
    if lane == 0u { partials[group] = sums; }
}
