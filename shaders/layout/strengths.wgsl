// Each arc's strength, from a table by the rounded logarithm of its closeness.

struct Params {
    inverts: u32,
    are_lengths: u32,
    least: f32, // the closeness that is no tie
    first_doubling: f32, // the logarithm at step 0
    steps: f32, // for each doubling
    farthest_step: f32,
}

var<uniform> params: Params;
var<storage> weights: array<f32>;
var<storage> table: array<f32>;
var<storage, read_write> strengths: array<f32>;

fn each(arc: u32) {
    let weight = weights[arc];
    // A length of 0 is the closest tie.
    var step = params.farthest_step;
    if weight > 0.0 || params.are_lengths == 0u {
        let closeness = select(weight, 1.0 / max(weight, 1e-37), params.inverts == 1u && weight > 0.0) - params.least;
        if closeness <= 1e-6 * params.least {
            strengths[arc] = 0.0;
            return;
        }
        step = clamp(round(params.steps * (log2(closeness) - params.first_doubling)), -step, step);
    }
    strengths[arc] = table[u32(step + params.farthest_step)];
}
