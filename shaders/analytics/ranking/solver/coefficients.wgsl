// Adds up a pass over the vectors, works out a coefficient of CG or BiCGStab from it, and ends the solve.

struct Params {
    chunks: u32,
    coefficient: u32,
    symmetric: u32,
    most_without_gain: u32, // steps with no smaller residual, beyond twice those that led to the smallest
    reduction: f32, // the residual, which starts at 1, is to fall to this
}

const ALPHA = 0u;
const OMEGA = 1u; // any other coefficient is beta
const LOST = 1e6f;

var<uniform> params: Params;
var<storage> partials: array<Sums>;
var<storage, read_write> state: State;

// A breakdown gives 0, which starts the search afresh.
fn ratio(a: f32, b: f32) -> f32 {
    return select(0.0, a / b, abs(b) > 1e-30);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if idle(group_index(id)) { return; }
    var sums = Sums();
    for (var chunk = lane; chunk < params.chunks; chunk += 256u) { sums = combine(sums, partials[chunk]); }
    sums = workgroup_reduce(sums, lane);
    if lane != 0u { return; }

    let products = sums.products;
    if params.coefficient == ALPHA {
        state.alpha = ratio(state.rho, products.x);
        state.step = state.alpha;
        return;
    }
    if params.coefficient == OMEGA {
        // The best omega can be near 0, which would cost the next rho its digits (Sleijpen and van der Vorst).
        let smallest = 0.3 * sqrt(ratio(products.w, products.z));
        state.omega = select(1.0, -1.0, products.y < 0.0) * max(abs(ratio(products.y, products.z)), smallest);
        state.step = state.omega;
        return;
    }
    state.beta = ratio(products.x, state.rho) * select(ratio(state.alpha, state.omega), 1.0, params.symmetric == 1u);
    state.rho = products.x;
    // The bits are compared so that infinity and NaN count too. A maximum may skip a NaN, and a sum does not.
    let lost = bitcast<u32>(sums.peak) > bitcast<u32>(LOST) || bitcast<u32>(abs(products.x)) > bitcast<u32>(1e30f);
    state.improved = u32(!lost && sums.peak < state.least);
    if state.improved == 1u {
        state.least = sums.peak;
        state.least_at = control.iteration;
    }
    let stuck = control.iteration > 3u * state.least_at + params.most_without_gain;
    if state.least <= params.reduction || lost || stuck { control.stop = STOP_CONVERGED; }
}
