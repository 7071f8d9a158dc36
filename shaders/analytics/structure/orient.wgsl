// Keeps each edge in the row of its end of lower degree, which leaves every row short. Its value has a bit for each
// way that it points.

var<storage> out_degrees: array<u32>;

fn map_arc(node: u32, arc: u32, neighbor: u32) -> vec3u {
    let own = offsets[node + 1u] - offsets[node];
    let other = offsets[neighbor + 1u] - offsets[neighbor];
    var way = 0u;
    if VALUED { way = select(2u, 1u, span.first_arc + arc < offsets[node] + out_degrees[node]); }
    return select(DROP, vec3u(node, neighbor, way), own < other || (own == other && node < neighbor));
}
