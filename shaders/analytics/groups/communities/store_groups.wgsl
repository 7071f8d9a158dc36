// Writes out each node's group, and for refinement whether it is the node that its part is named after.

var<storage, read_write> groups: array<u32>;
var<storage, read_write> numbers: array<u32>;

fn each(node: u32) {
    groups[node] = nodes[node].group;
    if REFINES { numbers[node] = u32(nodes[node].group == node); }
}
