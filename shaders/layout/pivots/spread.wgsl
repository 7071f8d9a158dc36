// Hands each node's frontier on to the neighbours that have not seen it, over the arcs that pull.

var<uniform> search: Search;
var<storage> weights: array<f32>;
var<storage> marks: array<vec4u>; // of each node, the pivots that it has seen, and then its frontier
var<storage, read_write> incoming: array<atomic<u32>>;
var<storage, read_write> found: atomic<u32>;

fn wanted(node: u32) -> bool {
    return search.mode == SEARCHING && any(marks[node].zw != vec2u());
}

fn visit(node: u32, arcs: Arcs) {
    let frontier = marks[node].zw;
    var any_fresh = false;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        if WEIGHTED {
            if weights[arc] == 0.0 { continue; }
        }
        let other = neighbors[arc];
        let fresh = frontier & ~marks[other].xy;
        if fresh.x != 0u { atomicOr(&incoming[2u * other], fresh.x); }
        if fresh.y != 0u { atomicOr(&incoming[2u * other + 1u], fresh.y); }
        any_fresh |= any(fresh != vec2u());
    }
    if any_fresh && atomicLoad(&found) == 0u { atomicStore(&found, 1u); }
}
