// Keys that sort the first nodes of the groups by falling size, ahead of all other nodes.

var<storage> labels: array<u32>;
var<storage> sizes: array<u32>;
var<storage> firsts: array<u32>;
var<storage, read_write> keys: array<u32>;

fn each(node: u32) {
    let label = labels[node];
    keys[node] = extent.count - select(0u, sizes[label], firsts[label] == node);
}
