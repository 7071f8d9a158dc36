// Gives each node its hops from the pivots whose search has just come to it, and makes those its frontier.

struct Params {
    pivot_count: u32,
    octets: u32,
}

var<uniform> params: Params;
var<uniform> search: Search;
var<storage> pivots: array<u32>;
var<storage, read_write> incoming: array<vec2u>;
var<storage, read_write> marks: array<vec4u>; // of each node, the pivots that it has seen, and then its frontier
var<storage, read_write> hops: array<u32>;

fn set_hops(node: u32, bits: vec2u, count: u32) {
    for (var half = 0u; half < 2u; half++) {
        for (var left = bits[half]; left != 0u; left &= left - 1u) {
            let pivot = 32u * half + firstTrailingBit(left);
            if pivot >= params.pivot_count { return; }
            let word = 4u * params.octets * node + pivot / 2u;
            hops[word] = insertBits(hops[word], count, 16u * (pivot % 2u), 16u);
        }
    }
}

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
            if pivots[pivot] == node { fresh[pivot / 32u] |= 1u << (pivot % 32u); }
        }
        seen = vec2u();
    }
    let now = vec4u(seen | fresh, fresh);
    if any(now != before) { marks[node] = now; }
    set_hops(node, fresh, search.round);
}
