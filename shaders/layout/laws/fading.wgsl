// A pull by d, with a part that fades on edges longer than a knee.

struct Fading {
    lasting: f32,
    fading: f32,
    per_knee_squared: f32,
}

var<uniform> parts: Fading;

fn stiffness_of(d: f32) -> f32 { return parts.lasting + parts.fading / (1.0 + d * d * parts.per_knee_squared); }

// Within a tenth of the knee it goes slack, so that not even the strongest edge draws its ends onto one point.
fn tension(d: f32) -> f32 {
    let slack = max(1.0 - 100.0 * d * d * parts.per_knee_squared, 0.0);
    return stiffness_of(d) * (1.0 - slack * slack);
}
