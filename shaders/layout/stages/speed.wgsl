// K4, second half: ForceAtlas2's global speed, as fast as the swing allows.

struct Params {
    count: u32,
    groups: u32,
    networkx: u32,
    tolerance: f32,
    trace_length: u32,
}

alias Reduced = vec2f;

var<uniform> params: Params;
var<storage> swings: array<vec2f>;
var<storage, read_write> state: State;
var<storage, read_write> trace: array<vec4f>;

fn combine(a: vec2f, b: vec2f) -> vec2f { return a + b; }

fn adapt(swing: f32, traction: f32) {
    let n = f32(params.count);
    let estimate = 0.05 * sqrt(n);
    var jitter = params.tolerance * max(sqrt(estimate), min(10.0, estimate * (traction / (n * n))));
    // A product and not a quotient, since the swing is exactly twice the traction at first.
    if swing > 2.0 * traction {
        if state.efficiency > 0.05 { state.efficiency *= 0.5; }
        jitter = max(jitter, params.tolerance);
    }
    var wanted = 1.5 * state.speed;
    if swing > 0.0 { wanted = min(wanted, jitter * state.efficiency * (traction / swing)); }
    if swing > jitter * traction {
        if state.efficiency > 0.05 { state.efficiency *= 0.7; }
    } else if state.speed < 1000.0 {
        state.efficiency *= 1.3;
    }
    // Neither 0 nor infinity can be left again.
    state.speed = clamp(wanted, 1e-24, 1e12);
    state.efficiency = min(state.efficiency, 1e12);
}

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    var sum = vec2f();
    for (var group = lane; group < params.groups; group += REDUCING_LANES) { sum += swings[group]; }
    sum = workgroup_reduce(sum, lane);
    if lane > 0u { return; }
    if params.networkx == 1u { sum += vec2f(state.swing, state.traction); }
    state.swing = sum.x;
    state.traction = sum.y;
    if sum.x > 0.0 || sum.y > 0.0 { adapt(sum.x, sum.y); }
    trace[control.iteration % params.trace_length] = vec4f(sum, state.speed, state.efficiency);
}
