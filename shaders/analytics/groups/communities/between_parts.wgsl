// Keeps the arcs between parts. The weight within a part stays in its volume, and no move changes it.

var<storage> groups: array<u32>;
var<storage> weights: array<u32>;

fn map_arc(node: u32, arc: u32, neighbor: u32) -> vec3u {
    var weight = 1u;
    if WEIGHTED { weight = weights[arc]; }
    return select(vec3u(groups[node], groups[neighbor], weight), DROP, groups[node] == groups[neighbor]);
}
