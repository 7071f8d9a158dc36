// G4b: the sums of the crowded cells, a workgroup to each.

struct Params {
    most_groups: u32,
}

alias Reduced = vec4f;

var<uniform> params: Params;
var<uniform> hub_counters: u32;
var<storage> bodies: array<vec4f>;
var<storage> cell_start: array<u32>;
var<storage> hub_list: array<u32>;
var<storage, read_write> pyramid: array<vec4f>;

fn combine(a: vec4f, b: vec4f) -> vec4f { return a + b; }

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if idle(id.x) { return; }
    for (var hub = id.x; hub < hub_counters; hub += params.most_groups) {
        let cell = hub_list[hub];
        var sum = vec4f();
        for (var index = cell_start[cell] + lane; index < cell_start[cell + 1u]; index += 256u) {
            let body = bodies[index];
            sum += body_mass(body) * vec4f(widen(body_position(body)) - state.centroid, 1.0);
        }
        sum = workgroup_reduce(sum, lane);
        if lane == 0u { pyramid[cell] = sum; }
    }
}
