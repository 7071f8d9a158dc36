// Brings the fit up to date with the last sums, and with where the pivots are now.

struct Params {
    groups: u32,
    pivot_count: u32,
    watches: u32, // this is an iteration
}

// `WINDOW` of `layout/lib/settle.wgsl`.
const WINDOW = 25u;
// Changes of a smaller score are judged as if it were this.
const LEAST_SCORE = 0.03;
// The share of the score that may be left to gain.
const LEFT_TO_COME = 0.008;

var<uniform> params: Params;
var<uniform> state: State;
var<storage> sums: array<Reduced>;
var<storage> pivots: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> position: array<Vec>;
var<storage, read_write> fit: Fit;

// Clusters that slide past each other can do so too slowly to count as drift, and still change the picture. Progress
// slows as 1 / iterations, so a window's change times the windows so far tells what is still to come.
fn veto_early_stop(sums: vec4f) {
    let iterations = state.quiet - 1u;
    if iterations % WINDOW != 0u { return; }
    let score = 1.0 - (sums.y / sums.x) * (sums.y / sums.z);
    let to_come = abs(score - fit.watched_score) * min(f32(iterations / WINDOW + 1u), 8.0);
    fit.watched_score = score;
    if to_come > LEFT_TO_COME * max(score, LEAST_SCORE) { control.stop = 0u; }
}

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
        if params.watches == 1u { veto_early_stop(sum[2]); }
    }
}
