// Picks the watched nodes evenly from the largest component.

var<storage> members: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> watched: array<u32>;

fn each(sample: u32) {
    let size = starts[1];
    watched[sample] = members[sample * (size / extent.count) + sample * (size % extent.count) / extent.count];
}
