// Counts the arcs that leave each group.

var<storage> groups: array<u32>;
var<storage, read_write> leaving: array<atomic<u32>>;

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    let group = groups[node];
    var count = 0u;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) { count += u32(groups[neighbors[arc]] != group); }
    if count > 0u { atomicAdd(&leaving[group], count); }
}
