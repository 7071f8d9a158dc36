// Scales the layout so that the virials of pull and push cancel. That of a push by 1/d is the same at every size,
// and that of the pull goes with a power of it. That of another push is measured, as what the whole force leaves.

struct Params {
    count: u32,
    groups: u32,
    push_strength: f32,
    length_virial: f32, // for each unit of mass, of edges of the wanted length. It is 0 where the push sets the size
    measures: u32,
    exponent: f32,
    scatter: f32,
    seed: u32,
}

alias Reduced = mat2x4f;

const LARGEST_RADIUS = 1e10;

var<uniform> params: Params;
var<storage> sums: array<Reduced>;
var<storage> whole_sums: array<Reduced>;
var<storage> node: array<u32>;
var<storage, read_write> position: array<Vec>;

fn combine(a: Reduced, b: Reduced) -> Reduced { return a + b; }

fn scale_for(pull: f32, mass: f32, squares: f32, whole: f32, moments: vec4f) -> f32 {
    var push = select(0.5 * params.push_strength * (mass * mass - squares), params.length_virial * mass, params.length_virial > 0.0);
    if params.measures == 1u { push = clamp(pull - whole, 0.1 * pull, 10.0 * pull); }
    let variance = moments.w - dot(moments.xyz, moments.xyz);
    // A component on one point has no size to correct.
    if !(pull > 0.0 && push > 0.0 && variance > 1e-4 * moments.w) { return 1.0; }
    return min(exp2(params.exponent * (log2(push) - log2(pull))), LARGEST_RADIUS / sqrt(moments.w));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var sum = Reduced();
    if lane < params.groups {
        sum = sums[lane];
        sum[0].w = whole_sums[lane][0].x;
    }
    sum = workgroup_reduce(sum, lane);
    let slot = group * 256u + lane;
    if slot < params.count {
        let offset = narrow(hashed_point(hash_pair(node[slot], params.seed ^ params.count)));
        let moments = sum[1] / sum[0].y;
        let centre = select(Vec(), narrow(moments.xyz), params.scatter > 0.0);
        position[slot] = scale_for(sum[0].x, sum[0].y, sum[0].z, sum[0].w, moments) * (position[slot] - centre) + params.scatter * offset;
    }
}
