// What each node of PageRank's walk sends along an edge of weight 1.

var<storage> values: array<f32>;
var<storage> shares: array<f32>;
var<storage, read_write> input: array<f32>;

fn each(slot: u32) {
    input[slot] = values[slot] * shares[slot];
}
