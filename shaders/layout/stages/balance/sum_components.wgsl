// Each component's total: in every round the terms at its two ends, while the whole runs between are left to the next.

var<storage> starts: array<u32>;
var<storage, read_write> totals: array<vec4f>;

fn each(component: u32) {
    if component_count == 1u || component >= component_count { return; }
    var first = starts[component];
    var end = starts[component + 1u];
    var terms = params.nodes;
    var first_term = 0u;
    var total = vec4f();
    for (var round = 0u; first < end; round++) {
        let head_end = min(end, (first + RUN - 1u) / RUN * RUN);
        let tail = max(head_end, end / RUN * RUN);
        total += sum_terms(round, first_term, first, head_end) + sum_terms(round, first_term, tail, end);
        first = head_end / RUN;
        end = tail / RUN;
        first_term += select(terms, 0u, round == 0u);
        terms /= RUN;
    }
    totals[component] = total;
}
