// K1: the layout's extent from the sums that the move left. To BEGIN an iteration it also sets the curve's frame and
// the temperature, and decides whether the layout has settled.

struct Params {
    count: u32,
    groups: u32,
    floor: f32,
    may_settle: u32,
    settled_drift: f32,
    wandering_drift: f32,
    start_side: f32, // of a random start
    unit: f32, // the temperature of a warm start
    cooling_steps: u32, // 0 for adaptive cooling
}

var<uniform> params: Params;
var<storage> position: array<Vec>;
var<storage, read_write> state: State;

fn is_finite(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7f800000u) != 0x7f800000u;
}

// On an axis where all nodes agree there is no force, so they would agree for ever.
fn jitter_for(low: vec3f, high: vec3f) -> vec3f {
    let longest = largest(narrow(high - low));
    let amount = max(vec3f(1e-3 * max(longest, params.floor)), 1e-6 * abs(high));
    return widen(narrow(select(vec3f(), amount, high - low <= vec3f(1e-6 * longest))));
}

fn cool(energy: f32) {
    let longest = largest(narrow(state.high - state.low));
    if state.age == 0u {
        if params.cooling_steps > 0u {
            state.temperature = 0.1 * select(params.start_side, longest, longest > 0.0);
            state.cooling = state.temperature / (f32(params.cooling_steps) + 1.0);
        } else {
            state.temperature = select(0.1 * max(longest, params.start_side), params.unit, state.warm == 1u);
        }
        state.falls = 0u;
    } else if params.cooling_steps > 0u {
        state.temperature = max(state.temperature - state.cooling, 0.0);
    } else if state.age > 1u && energy >= state.energy {
        state.falls = 0u;
        state.temperature *= 0.9;
    } else {
        state.falls = (state.falls + 1u) % 5u;
        if state.falls == 0u { state.temperature = min(state.temperature / 0.9, max(longest, params.start_side)); }
    }
    state.energy = energy;
    if state.age > 0u && state.quiet == 0u {
        let warm = select(params.unit, 0.1 * longest, params.cooling_steps > 0u);
        state.temperature = max(state.temperature, state.heat * warm);
        state.cooling = state.temperature / (f32(params.cooling_steps) + 1.0);
    }
}

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    let age = state.age;
    let quiet = state.quiet;
    var sum = NO_NODES;
    for (var group = lane; group < params.groups; group += REDUCING_LANES) { sum = combine(sum, summaries[group]); }
    sum = workgroup_reduce(sum, lane);
    let mean = sum.offsets / f32(params.count);
    let centroid = summaries[params.groups].offsets + mean;
    let rms_radius = sqrt(max(sum.squares / f32(params.count) - dot(mean, mean), 0.0));
    let has_moved = control.iteration > 0u;
    let mean_step = select(state.mean_step, sum.steps / f32(max(params.count - state.pinned, 1u)), has_moved);

    if BEGIN {
        let core = find_core(lane);
        // Strays inflate the RMS radius, and would make a moving core look still.
        let size = max(min(rms_radius, 2.0 * core.radius), params.floor);
        watch_drift(quiet, narrow(centroid), size, mean_step, lane);
        if lane == 0u { set_frame(core, narrow(sum.low), narrow(sum.high)); }
    }
    storageBarrier();
    if lane > 0u { return; }
    if !is_finite(sum.squares) { control.fault = FAULT_NOT_FINITE; }
    state.centroid = centroid;
    state.rms_radius = rms_radius;
    state.low = sum.low;
    state.high = sum.high;
    state.mean_step = mean_step;
    if has_moved { state.last_energy = sum.energy; }
    if BEGIN {
        state.jitter = select(vec3f(), jitter_for(sum.low, sum.high), age == 0u);
        cool(state.last_energy);
        state.age = age + 1u;
        state.quiet = quiet + 1u;
    }
}
