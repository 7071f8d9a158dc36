// Adds the weight of each arc that leaves a group to that group's table.

var<storage> groups: array<u32>;
var<storage> weights: array<u32>;

fn wanted(node: u32) -> bool {
    return is_in_round(groups[node]);
}

fn visit(node: u32, arcs: Arcs) {
    let group = groups[node];
    let first = first_slot(group);
    let size = first_slot(group + 1u) - first;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = groups[neighbors[arc]];
        var weight = 1u;
        if WEIGHTED { weight = weights[arc]; }
        if other != group { add_to_table(first, size, other, weight); }
    }
}
