// Brings the fit up to date with the last sums, and with where the pivots are now.

struct Params {
    groups: u32,
    pivot_count: u32,
}

var<uniform> params: Params;
var<storage> sums: array<Reduced>;
var<storage> pivots: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> position: array<Vec>;
var<storage, read_write> fit: Fit;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    var sum = Reduced();
    for (var group = lane; group < params.groups; group += 256u) { sum += sums[group]; }
    sum = workgroup_reduce(sum, lane);
    var place = vec4f();
    if lane < params.pivot_count {
        place = vec4f(widen(position[slot_of[pivots[lane]]]), 0.0);
        fit.places[lane] = place;
    }
    let centre = workgroup_reduce(Reduced(place, vec4f(), vec4f()), lane)[0].xyz / f32(params.pivot_count);
    if lane > 0u { return; }
    fit.centre = centre;
    if sum[2].y > 0.0 {
        fit.hop = sum[2].x / sum[2].y;
        fit.drift += sum[0].xyz / sum[0].w;
        fit.spin += sum[1].xyz / max(sum[1].w, 1e-20);
    }
}
