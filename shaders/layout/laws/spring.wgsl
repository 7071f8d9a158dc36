// A pull by d less a rest length, which goes with one over the root of the weight.

struct Spring {
    rest_length: f32, // at a weight of 1
}

var<uniform> spring: Spring;

// A long spring is softer, so that one which cannot have its length does not tear the others apart.
fn strengths_of(weights: vec4f) -> vec4f { return min(sqrt(weights), vec4f(1.0)); }

fn pull_of(offset: Vec, weight: f32, radii: vec2f) -> Vec {
    var rest_length = spring.rest_length;
    if WEIGHTED { rest_length /= max(sqrt(weight), 1e-6); }
    return offset * (1.0 - max(rest_length, radii.x + radii.y) / max(length(offset), params.floor));
}

fn stiffness_of(d: f32) -> f32 { return 1.0; }
