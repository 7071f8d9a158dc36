// Gives each node the community of its part. A part that no arc leaves is a community of its own.

var<storage> parts: array<u32>;
var<storage> numbers: array<u32>;
var<storage> origins: array<u32>;
var<storage> coarse_labels: array<u32>;
var<storage, read_write> labels: array<u32>;

fn each(node: u32) {
    let part = parts[node];
    let number = numbers[part];
    if number == numbers[part + 1u] { labels[node] = origins[part]; } else { labels[node] = coarse_labels[number]; }
}
