// Breadth-first search. `wave.level` is the number of hops of the nodes that the wave finds, and `wave.memory` the
// number of arcs of those found so far.

struct Params {
    source: u32,
    pull_from: u32, // the fewest arcs in a frontier for which a pass over all nodes can pay
    arc_count: u32,
}

// A pull cannot stop at the first parent, as it must find the smallest. So it pays later than the usual 15 says.
const PULL_RATIO = 4u;

var<uniform> params: Params;
// A wave only turns NONE into its own level, and its readers take both alike.
var<storage, read_write> hops: array<u32>;
var<storage, read_write> parents: array<atomic<u32>>;

fn consider(node: u32) {
    hops[node] = select(NONE, 0u, node == params.source);
    atomicStore(&parents[node], NONE);
    if node == params.source { push(node); }
}

fn wanted(node: u32) -> bool {
    return hops[node] >= wave.level;
}

fn discover(node: u32, parent: u32) {
    if atomicMin(&parents[node], parent) == NONE {
        hops[node] = wave.level;
        push(node);
    }
}

fn visit(node: u32, arcs: Arcs) {
    var parent = NONE;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = neighbors[arc];
        if PULLS {
            if other < parent && !wanted(other) { parent = other; }
        } else if wanted(other) {
            discover(other, node);
        }
    }
    if parent != NONE { discover(node, parent); }
}

fn next_wave(ended: Wave, found: Found) -> Wave {
    var next = ended;
    next.level++;
    next.memory += found.arcs;
    let pulls = found.arcs >= params.pull_from && found.arcs > (params.arc_count - next.memory) / PULL_RATIO;
    next.mode = select(OVER, select(ADVANCE, PULL, pulls), found.any);
    return next;
}
