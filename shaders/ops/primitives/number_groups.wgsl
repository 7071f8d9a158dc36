// Gives each label the place to which its first node was sorted.

var<storage> labels: array<u32>;
var<storage> sorted_keys: array<u32>;
var<storage> sorted_nodes: array<u32>;
var<storage, read_write> numbers: array<u32>;

fn each(place: u32) {
    if sorted_keys[place] < extent.count { numbers[labels[sorted_nodes[place]]] = place; }
}
