// Keeps every arc but loops. Its value is its weight.

var<storage> weights: array<u32>;

fn map_arc(node: u32, arc: u32, neighbor: u32) -> vec3u {
    var weight = 0u;
    if VALUED { weight = weights[arc]; }
    return select(vec3u(node, neighbor, weight), DROP, node == neighbor);
}
