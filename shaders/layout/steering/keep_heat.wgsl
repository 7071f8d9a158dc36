// Keeps a layout going while the anchors that are springs still gain on their targets. A component on its way to one
// would not keep it from settling. And adaptive cooling follows the jitter of single nodes, so the steps that it allows
// add up to a few edges.

struct Params {
    anchor_count: u32,
    cooling_steps: u32, // 0 for adaptive cooling
}

const WINDOW = 24u; // even, so that a node that flips between two places is not taken to gain
const GAIN = 0.99;
const NEAR = 0.01; // of the layout's radius

alias Reduced = f32;

var<uniform> params: Params;
var<storage> position: array<Vec>;
var<storage, read_write> state: State;

fn combine(a: f32, b: f32) -> f32 { return a + b; }

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    let is_due = state.quiet % WINDOW == 1u;
    var energy = 0.0;
    for (var index = lane; is_due && index < params.anchor_count; index += 256u) {
        let anchor = anchors[index];
        let stretch = narrow(anchor.place) - position[slot_of[anchor.node]];
        energy += dot(max(narrow(anchor.strength), Vec()) * stretch, stretch);
    }
    energy = workgroup_reduce(energy, lane);
    if lane > 0u || !is_due { return; }
    if energy < GAIN * state.spring_energy && sqrt(energy) > NEAR * state.rms_radius {
        state.springs_gain = 1u;
        if params.cooling_steps == 0u { state.temperature = max(state.temperature, state.spring_temperature); }
    }
    state.spring_energy = energy;
    state.spring_temperature = state.temperature;
}
