// Finds each node's best score in one sweep, and in a second the first neighbour that has it. Strong edges to
// light nodes that are alike score best, which keeps clusters even and pure. Some noise keeps them from growing into
// long chains.

struct Params {
    picks: u32,
    seed: u32,
}

const NOISE = 0.2;

var<uniform> params: Params;
var<storage> masses: array<f32>;
var<storage> smoothed: array<vec4f>;
var<storage, read_write> choices: array<atomic<u32>>; // each node's partner, then each node's best score

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    var top = vec2u(0u, NONE);
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = neighbors[arc];
        let draw = f32(hash_pair(hash_pair(min(node, other), params.seed), max(node, other)) >> 8u) / 16777216.0;
        var cost = masses[other];
        if SMOOTHED { cost *= distance(smoothed[node], smoothed[other]) + 1e-6; }
        let score = bitcast<u32>(f32(count_of(arc)) * (1.0 + NOISE * draw) / cost);
        if other != node && score > top.x { top = vec2u(score, other); }
    }
    let best = span.row_count + node;
    if params.picks == 0u {
        atomicMax(&choices[best], top.x);
    } else if top.x == atomicLoad(&choices[best]) {
        atomicMin(&choices[node], top.y);
    }
}
