// Gives each node the first nearer node from which an arc ends a shortest path. The distances must be exact.

var<storage> weights: array<f32>;
var<storage> distances: array<u32>; // keys
var<storage, read_write> parents: array<atomic<u32>>;

fn wanted(node: u32) -> bool {
    return distances[node] != NONE;
}

fn visit(node: u32, arcs: Arcs) {
    let distance = float_of(distances[node]);
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        var length = 1.0;
        if WEIGHTED { length = weights[arc]; }
        let other = neighbors[arc];
        if length > 0.0 && key_of(distance + length) == distances[other] && node < atomicLoad(&parents[other]) {
            atomicMin(&parents[other], node);
        }
    }
}
