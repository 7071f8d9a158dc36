// The pull of each node towards a centre.

struct Gravity {
    gravity_strength: f32,
    strong_gravity: u32,
    about_centroid: u32,
}

var<uniform> gravity: Gravity;

fn gravity_centre() -> Vec { return select(Vec(), narrow(state.centroid), gravity.about_centroid == 1u); }

// A unit mass is pulled with its offset to the centre times this.
fn gravity_tension(inwards: Vec) -> f32 {
    return gravity.gravity_strength / select(max(length(inwards), 1e-18), 1.0, gravity.strong_gravity == 1u);
}
