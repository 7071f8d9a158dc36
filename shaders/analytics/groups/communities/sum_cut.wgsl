// Adds up the weight of the arcs between communities, in SHARES shares.

var<storage> weights: array<u32>;
var<storage> labels: array<u32>;
var<storage, read_write> sums: array<atomic<u32>>;

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    var cut = 0u;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        var weight = 1u;
        if WEIGHTED { weight = weights[arc]; }
        if labels[neighbors[arc]] != labels[node] { cut += weight; }
    }
    if cut > 0u { atomicAdd(&sums[node % SHARES], cut); }
}
