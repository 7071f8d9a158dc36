// Moves the nodes to the groups that they have proposed.

var<storage, read_write> totals: array<atomic<u32>>;
var<storage, read_write> changes: array<atomic<u32>>;

fn each(node: u32) {
    let own = nodes[node];
    if own.group == own.proposed { return; }
    nodes[node].group = own.proposed;
    let before = select(own.group, node, own.group == NONE);
    if before == own.proposed { return; }
    atomicSub(&totals[before], own.volume);
    atomicAdd(&totals[own.proposed], own.volume);
    if !REFINES { atomicAdd(&changes[0], 1u); }
}
