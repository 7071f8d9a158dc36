// Moves the nodes to the groups that they wish for.

var<storage, read_write> totals: array<atomic<u32>>;
var<storage, read_write> changes: array<atomic<u32>>;

fn each(node: u32) {
    let own = nodes[node];
    if own.group == own.wish { return; }
    nodes[node].group = own.wish;
    let before = select(own.group, node, own.group == NONE);
    if before == own.wish { return; }
    atomicSub(&totals[before], own.volume);
    atomicAdd(&totals[own.wish], own.volume);
    if !REFINES { atomicAdd(&changes[0], 1u); }
}
