// From an edge's weight to the strength of its pull.

struct Weighting {
    invert: u32,
    weight_offset: f32, // with the scale, this normalises
    weight_scale: f32,
    influence: f32,
}

const WEAKEST_EDGE = 1e-20;

var<uniform> weighting: Weighting;
var<storage> weights: array<u32>; // whole numbers if COUNTED, and otherwise the bits of floats

fn strength_of(arc: u32) -> f32 {
    var strength = select(bitcast<f32>(weights[arc]), f32(weights[arc]), COUNTED);
    if weighting.invert == 1u && strength > 0.0 { strength = 1.0 / strength; }
    strength = (strength - weighting.weight_offset) * weighting.weight_scale;
    if strength <= 0.0 { return 0.0; }
    strength = select(pow(strength, weighting.influence), strength, weighting.influence == 1.0);
    return select(strength, 0.0, !COUNTED && strength < WEAKEST_EDGE);
}
