// What a node weighs when it looks for the neighbouring group that raises modularity most.

struct Objective {
    penalty: f32, // the resolution over the volume of the graph
}

var<uniform> objective: Objective;
var<uniform> turns: Turns;
var<storage> weights: array<u32>;
var<storage> volumes: array<u32>;
var<storage> totals: array<u32>;
var<storage, read_write> proposed: array<u32>;

fn draw(node: u32, salt: u32) -> u32 {
    return hash_pair(node, hash_pair(turns.seed, salt));
}

fn weight_of(arc: u32) -> u32 {
    if WEIGHTED { return weights[arc]; }
    return 1u;
}

// Of joining nodes with a volume of `others`. The `fma` has the kernels for rows and for hubs round alike.
fn gain(node: u32, links: f32, others: u32) -> u32 {
    return key_of(fma(-objective.penalty * f32(volumes[node]), f32(others), links));
}
