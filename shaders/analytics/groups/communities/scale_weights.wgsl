// Turns weights into integers, whose sums do not depend on their order, and adds up each node's volume.

struct Params {
    scale: f32,
}

var<uniform> params: Params;
var<storage> weights: array<f32>;
var<storage, read_write> units: array<u32>;
var<storage, read_write> volumes: array<atomic<u32>>;

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    var volume = 0u;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        var amount = 1u;
        if WEIGHTED {
            amount = max(u32(round(weights[arc] * params.scale)), u32(weights[arc] > 0.0));
            units[arc] = amount;
        }
        volume += amount * select(1u, 2u, neighbors[arc] == node);
    }
    atomicAdd(&volumes[node], volume);
}
