// Puts each node into its community or, for refinement, into a part of its own, and adds up the groups' volumes.

var<storage> volumes: array<u32>;
var<storage> labels: array<u32>;
var<storage, read_write> totals: array<atomic<u32>>;

fn each(node: u32) {
    let group = select(labels[node], node, REFINES);
    nodes[node] = Node(group, labels[node], volumes[node], group);
    atomicAdd(&totals[group], volumes[node]);
}
