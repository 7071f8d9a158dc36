// An arc between clusters has the strength of all those that it stands for.

var<storage> parents: array<u32>;

fn map_arc(node: u32, arc: u32, neighbor: u32) -> vec3u {
    let mapped = vec3u(parents[node], parents[neighbor], count_of(arc));
    return select(mapped, DROP, mapped.x == mapped.y || mapped.z == 0u);
}
