// Makes a node of the next level of each part that an arc leaves.

var<storage> numbers: array<u32>;
var<storage> totals: array<u32>;
var<storage> labels: array<u32>;
var<storage> origins: array<u32>;
var<storage, read_write> coarse_volumes: array<u32>;
var<storage, read_write> coarse_labels: array<u32>;
var<storage, read_write> coarse_origins: array<u32>;

fn each(part: u32) {
    let number = numbers[part];
    if number == numbers[part + 1u] { return; }
    coarse_volumes[number] = totals[part];
    coarse_labels[number] = labels[part];
    coarse_origins[number] = origins[part];
}
