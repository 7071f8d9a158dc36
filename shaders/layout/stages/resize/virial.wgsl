// Sums over the largest component, while the forces hold the pull alone: the virial of the pull, the mass and its
// squares, and then its first and second moments.

struct Params {
    count: u32,
    groups: u32,
}

alias Reduced = mat2x4f;

var<uniform> params: Params;
var<storage> node: array<u32>;
var<storage> labels: array<u32>;
var<storage> position: array<Vec>;
var<storage> force: array<Vec>;
var<storage> mass: array<f32>;
var<storage, read_write> sums: array<Reduced>;

fn combine(a: Reduced, b: Reduced) -> Reduced { return a + b; }

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var sum = Reduced();
    for (var slot = group * REDUCING_LANES + lane; slot < params.count; slot += params.groups * REDUCING_LANES) {
        if IN_COMPONENTS {
            if labels[node[slot]] > 0u { continue; }
        }
        let own = position[slot];
        sum[0] += vec4f(-dot(own, force[slot]), mass[slot], mass[slot] * mass[slot], 0.0);
        sum[1] += mass[slot] * vec4f(widen(own), dot(own, own));
    }
    sum = workgroup_reduce(sum, lane);
    if lane == 0u { sums[group] = sum; }
}
