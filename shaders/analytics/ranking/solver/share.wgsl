// What each node of PageRank's walk sends along an edge of weight 1.

var<storage> values: array<f32>;
var<storage> shares: array<f32>;
var<storage, read_write> offered: array<f32>;

fn each(slot: u32) {
    offered[slot] = values[slot] * shares[slot];
}
