// Takes over what the earlier layout knew of itself. Under other laws that is only its extent and its page.

struct Params {
    keeps_motion: u32,
    factor: f32,
    first_heat: f32,
    floor: f32,
}

var<uniform> params: Params;
var<storage> old_state: State;
var<storage, read_write> state: State;

fn fitted(point: vec3f) -> vec3f { return widen(narrow(params.factor * point)); }

@compute @workgroup_size(1)
fn main() {
    if idle(0u) { return; }
    if params.keeps_motion == 1u {
        state = old_state;
        state.pinned = 0u;
    } else {
        state.centroid = fitted(old_state.centroid);
        state.low = fitted(old_state.low);
        state.high = fitted(old_state.high);
        state.rms_radius = params.factor * old_state.rms_radius;
        state.shrink = old_state.shrink;
        state.page_reach = old_state.page_reach;
    }
    // The first slots are ordered along the curve, before an iteration has set its frame.
    if state.frame_half == 0.0 {
        state.frame_centre = 0.5 * (state.low + state.high);
        state.frame_half = max(0.5 * largest(narrow(state.high - state.low)), params.floor);
    }
    note_change(params.first_heat);
}
