// Marks one node of each cluster, so that a scan numbers them.

var<storage> roots: array<u32>;
var<storage, read_write> marks: array<u32>;

fn each(node: u32) {
    marks[node] = u32(roots[node] == node);
}
