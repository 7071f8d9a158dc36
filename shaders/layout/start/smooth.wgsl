// One round of averaging four random numbers with the neighbours'. After a few rounds, nodes of one community or one
// patch of a mesh have much the same numbers, and the ends of a stray edge do not.

struct Params {
    seed: u32,
    first: u32,
}

// A hub's mean is that of a sample.
const MOST_ARCS = 32u;

var<uniform> params: Params;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> before: array<vec4f>;
var<storage, read_write> after: array<vec4f>;

fn each(node: u32) {
    if params.first == 1u {
        after[node] = vec4f(hashed_point(hash_pair(node, params.seed)), hashed_point(hash_pair(params.seed, ~node)).x);
        return;
    }
    let stride = (offsets[node + 1u] - offsets[node] + MOST_ARCS - 1u) / MOST_ARCS;
    var sum = 1e-3 * before[node];
    var total = 1e-3;
    for (var arc = offsets[node]; arc < offsets[node + 1u]; arc += stride) {
        let count = f32(count_of(arc));
        sum += count * before[neighbors[arc]];
        total += count;
    }
    // Keeping a share of its own keeps a bipartite graph from swapping its two sides for ever.
    after[node] = mix(sum / total, before[node], 0.25);
}
