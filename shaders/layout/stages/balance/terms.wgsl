// The terms of the components' totals. Those of round 0 are the nodes' forces and masses, component by component. Each
// later round has the sum of every whole RUN of the round before, whichever components that spans.

struct Params {
    nodes: u32,
    round: u32,
    first_term: u32, // where the round's terms start in `sums`
    first_sum: u32,
}

var<uniform> params: Params;
var<uniform> component_count: u32;
var<storage> members: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> mass: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> sums: array<vec4f>;

fn sum_terms(round: u32, first_term: u32, first: u32, end: u32) -> vec4f {
    var sum = vec4f();
    for (var term = first; term < end; term++) {
        if round == 0u {
            let slot = slot_of[members[term]];
            sum += body_of(force[slot], mass[slot]);
        } else {
            sum += sums[first_term + term];
        }
    }
    return sum;
}
