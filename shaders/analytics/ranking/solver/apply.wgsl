// Turns `image` from M x `direction` into ((1 + excess) I - M) x `direction`, and takes the products that size a step.

struct Params {
    count: u32,
    chunk: u32,
    symmetric: u32,
    seed: u32,
    excess: f32, // apart from the 1, beside which it would be rounded away
    zero: u32,
}

var<uniform> params: Params;
var<storage> direction: array<f32>;
var<storage> residual: array<f32>;
var<storage, read_write> image: array<f32>;
var<storage, read_write> partials: array<Sums>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let end = min((group + 1u) * params.chunk, params.count);
    var sums = Sums();
    for (var slot = group * params.chunk + lane; slot < end; slot += 256u) {
        let along = direction[slot];
        let left = residual[slot];
        // A compiler may add in any order, but not through bits that it does not know.
        let difference = bitcast<f32>(bitcast<u32>(along - image[slot]) | params.zero);
        let value = difference + params.excess * along;
        image[slot] = value;
        let probe = select(shadow(slot, params.seed), along, params.symmetric == 1u);
        sums.products += vec4f(probe * value, left * value, value * value, left * left);
    }
    sums = workgroup_reduce(sums, lane);
    if lane == 0u { partials[group] = sums; }
}
