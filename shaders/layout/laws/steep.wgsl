// A pull by a high power of d.

struct Steep {
    knee: f32, // the length at which it is as strong as a linear pull
    power: f32,
}

var<uniform> steep: Steep;

fn tension(d: f32) -> f32 { return pow(max(d, params.floor) / steep.knee, steep.power - 1.0); }

// An edge that is very short now soon will not be.
fn stiffness_of(d: f32) -> f32 { return steep.power * tension(max(d, params.spacing)); }
