// Replaces the pivots that are gone or cut off, and a share of the others so that they keep up with a growing graph.
// The search then starts again, or will once it is over.

struct Params {
    nodes: u32,
    pivot_count: u32,
    turnover: f32,
    seed: u32,
}

// For a node that is not a pivot yet.
const TRIES = 6u;

var<uniform> params: Params;
var<uniform> state: State;
var<storage> labels: array<u32>;
var<storage> members: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> pivots: array<u32>;
var<storage, read_write> search: Search;
var<storage, read_write> replaced: array<u32, 2>;

// Two components of much the same size do not hand the pivots back and forth.
fn may_stay(node: u32) -> bool {
    if node == NO_PIVOT { return false; }
    if IN_COMPONENTS { return 2u * (starts[labels[node] + 1u] - starts[labels[node]]) >= starts[1]; }
    return true;
}

fn drawn(draw: u32) -> u32 {
    if IN_COMPONENTS { return members[draw % starts[1]]; }
    return draw % params.nodes;
}

fn is_pivot(node: u32) -> bool {
    var found = false;
    for (var pivot = 0u; pivot < params.pivot_count; pivot++) { found |= pivots[pivot] == node; }
    return found;
}

@compute @workgroup_size(1)
fn main() {
    if idle(0u) { return; }
    for (var pivot = 0u; pivot < PIVOTS; pivot++) {
        let draw = hash_pair(hash_pair(params.seed, state.age), hash_pair(params.nodes, pivot));
        let is_used = pivot < params.pivot_count;
        if is_used && may_stay(pivots[pivot]) && f32(draw >> 8u) >= params.turnover * 16777216.0 { continue; }
        var node = NO_PIVOT;
        for (var attempt = 0u; is_used && attempt < TRIES; attempt++) {
            node = drawn(hash_pair(draw, attempt));
            if !is_pivot(node) { break; }
        }
        pivots[pivot] = node;
        replaced[pivot / 32u] |= 1u << (pivot % 32u);
    }
    if search.mode == SEARCHING { search.again = u32(search.round > 0u); } else { search = Search(); }
}
