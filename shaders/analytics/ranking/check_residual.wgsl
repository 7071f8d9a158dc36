// Adds up the totals of an iteration, and ends the job if the scores have stopped changing.

struct Params {
    chunks: u32,
    tolerance: f32,
    follows: u32, // an earlier vector of the same step has set the residual
}

struct IterationStats {
    totals: Totals,
    residual: f32,
    changes: array<f32, HISTORY>, // the newest first
}

var<uniform> params: Params;
var<storage> partials: array<Totals>;
var<storage, read_write> stats: IterationStats;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if idle(group_index(id)) { return; }
    var totals = Totals();
    for (var chunk = lane; chunk < params.chunks; chunk += 256u) { totals = combine(totals, partials[chunk]); }
    totals = workgroup_reduce(totals, lane);
    if lane != 0u { return; }

    // In a large graph, a few leading scores can still move when the sum of all changes is small already.
    var residual = max(totals.change / totals.sum, 0.1 * totals.peak_change / totals.peak);
    if params.follows == 1u { residual = max(residual, control.residual); }
    control.residual = residual;
    stats.totals = totals;
    stats.residual = residual;
    for (var age = HISTORY - 1u; age > 0u; age--) { stats.changes[age] = stats.changes[age - 1u]; }
    stats.changes[0] = totals.change;
    // The bits are compared so that infinity and NaN count too. The host tells this end from convergence.
    let has_overflowed = bitcast<u32>(totals.sum) > bitcast<u32>(LARGEST_SUM);
    // A contraction's change always falls, unless it is all rounding.
    let rounding = CONTRACTS && params.tolerance > 0.0 && residual < 2e-5 && control.iteration >= HISTORY
        && totals.change >= stats.changes[HISTORY - 1u];
    if residual < params.tolerance || rounding || has_overflowed { control.stop = STOP_CONVERGED; }
}
