// Gives each node its hops from the pivots whose search has just come to it, and makes those its frontier.

var<uniform> search: Search;
var<storage> pivots: array<u32>;

fn each(node: u32) {
    if search.mode == OVER { return; }
    if search.mode == ENDING {
        set_hops(node, ~marks[node].xy, 0u);
        return;
    }
    let before = marks[node];
    var seen = before.xy;
    var fresh = incoming[node];
    if any(fresh != vec2u()) { incoming[node] = vec2u(); }
    if search.round == 0u {
        fresh = vec2u();
        for (var pivot = 0u; pivot < params.pivot_count; pivot++) {
            if pivots[pivot] == node { fresh |= vec2u(vec2u(pivot / 32u) == vec2u(0u, 1u)) << vec2u(pivot % 32u); }
        }
        seen = vec2u();
    }
    let now = vec4u(seen | fresh, fresh);
    if any(now != before) { marks[node] = now; }
    set_hops(node, fresh, search.round);
}
