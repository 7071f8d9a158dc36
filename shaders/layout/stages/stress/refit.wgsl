// Brings the fit up to date with the last sums, and with where the pivots are now.

struct Params {
    groups: u32,
    pivot_count: u32,
    watches: u32, // this is an iteration
    hastens: u32, // and not one of the start
}

// `WINDOW` of `layout/lib/settle.wgsl`.
const WINDOW = 25u;
// Changes of a smaller score are judged as if it were this.
const LEAST_SCORE = 0.03;
// The share of the score that may be left to gain.
const LEFT_TO_COME = 0.008;
// The iterations that a window without a gain adds to the cooling.
const WANDERING_COST = 3u * WINDOW;

var<uniform> params: Params;
var<storage> sums: array<Reduced>;
var<storage> pivots: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> position: array<Vec>;
var<storage, read_write> state: State;
var<storage, read_write> fit: Fit;

// Clusters that slide past each other can do so too slowly to count as drift, and still change the picture. Progress
// slows as 1 / iterations, so a window's change times the windows so far tells what is still to come.
fn veto_early_stop(score: f32, window: u32) {
    let to_come = abs(score - fit.watched_score) * min(f32(window + 1u), 8.0);
    fit.watched_score = score;
    if to_come > LEFT_TO_COME * max(score, LEAST_SCORE) { control.stop = 0u; }
}

// A pivot does not feel its springs, so clusters can chase each other's pivots for ever. The score then only goes up and
// down. In a layout that is changed or steered it may have to rise.
fn hasten_cooling(score: f32, window: u32) {
    if window == 0u || state.packing != PACKS_AT_END {
        state.wandered = 0u;
    } else if score > fit.best_score {
        state.wandered += WANDERING_COST;
        return;
    }
    fit.best_score = score;
}

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    var sum = Reduced();
    for (var group = lane; group < params.groups; group += REDUCING_LANES) { sum += sums[group]; }
    sum = workgroup_reduce(sum, lane);
    var places = vec4f();
    for (var pivot = lane; pivot < params.pivot_count; pivot += REDUCING_LANES) {
        let place = vec4f(widen(position[slot_of[pivots[pivot]]]), 0.0);
        fit.places[pivot] = place;
        places += place;
    }
    let centre = workgroup_reduce(Reduced(places, vec4f(), vec4f()), lane)[0].xyz / f32(params.pivot_count);
    if lane > 0u { return; }
    fit.centre = centre;
    if sum[2].y > 0.0 {
        fit.hop = sum[2].x / sum[2].y;
        fit.drift += sum[0].xyz / sum[0].w;
        fit.spin += sum[1].xyz / max(sum[1].w, 1e-20);
        fit.swell += sum[2].w / max(sum[1].w, 1e-20);
        let iterations = state.quiet - 1u;
        if params.watches == 1u && iterations % WINDOW == 0u {
            let score = 1.0 - (sum[2].y / sum[2].x) * (sum[2].y / sum[2].z);
            veto_early_stop(score, iterations / WINDOW);
            if params.hastens == 1u { hasten_cooling(score, iterations / WINDOW); }
        }
    }
}
