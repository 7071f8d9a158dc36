// Makes a node of the next level of each part.

var<storage> numbers: array<u32>;
var<storage> totals: array<u32>;
var<storage, read_write> groups: array<u32>;
var<storage, read_write> coarse_volumes: array<u32>;
var<storage, read_write> coarse_labels: array<u32>;

fn each(node: u32) {
    let own = nodes[node];
    let number = numbers[own.group];
    groups[node] = number;
    if own.group == node {
        coarse_volumes[number] = totals[node];
        coarse_labels[number] = own.community;
    }
}
