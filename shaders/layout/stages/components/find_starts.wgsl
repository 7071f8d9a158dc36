// Where each component starts among the nodes in the order of their labels, and how many there are.

var<storage> sorted_labels: array<u32>;
var<storage, read_write> starts: array<u32>;
var<storage, read_write> component_count: u32;

fn each(place: u32) {
    let label = sorted_labels[place];
    if place > 0u && sorted_labels[place - 1u] != label { starts[label] = place; }
    if place + 1u == extent.count {
        starts[label + 1u] = extent.count;
        component_count = label + 1u;
    }
}
