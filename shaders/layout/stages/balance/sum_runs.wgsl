// Makes the terms of the next round.

fn each(run: u32) {
    if component_count == 1u { return; }
    sums[params.first_sum + run] = sum_terms(params.round, params.first_term, run * RUN, (run + 1u) * RUN);
}
