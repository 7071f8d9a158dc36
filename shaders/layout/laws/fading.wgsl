// A pull by d, with a part that fades on edges longer than a knee.

struct Fading {
    lasting: f32,
    fading: f32,
    per_knee_squared: f32,
}

var<uniform> parts: Fading;

fn tension(d: f32) -> f32 { return parts.lasting + parts.fading / (1.0 + d * d * parts.per_knee_squared); }

fn stiffness_of(d: f32) -> f32 { return tension(d); }
