// K4, first half: each workgroup's share of the swing and the traction.

struct Params {
    count: u32,
    groups: u32,
    networkx: u32,
}

alias Reduced = vec2f;

var<uniform> params: Params;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> force: array<Vec>;
var<storage> previous: array<Vec>;
var<storage, read_write> swings: array<vec2f>;

fn combine(a: vec2f, b: vec2f) -> vec2f { return a + b; }

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var sum = vec2f();
    for (var slot = group * REDUCING_LANES + lane; slot < params.count; slot += params.groups * REDUCING_LANES) {
        if is_pinned(slot) { continue; }
        var before = Vec();
        if params.networkx == 1u { before = position[slot]; } else { before = previous[slot]; }
        let now = force[slot];
        sum += mass[slot] * vec2f(magnitude(now - before), 0.5 * magnitude(now + before));
    }
    sum = workgroup_reduce(sum, lane);
    if lane == 0u { swings[group] = sum; }
}
