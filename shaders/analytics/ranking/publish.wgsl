// Writes the scores in node order, on their final scale.

struct Params {
    count: u32,
    of_sum: f32, // the divisor is made up of these three
    of_length: f32,
    of_one: f32,
}

var<uniform> params: Params;
var<storage> stats: Totals;
var<storage> slots: array<u32>;
var<storage> scores: array<f32>;
var<storage, read_write> published: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let node = group * 256u + lane;
    if idle(group) || node >= params.count { return; }
    var slot = node;
    if RENUMBERED { slot = slots[node]; }
    let divisor = params.of_sum * stats.sum + params.of_length * sqrt(stats.squares) + params.of_one;
    published[node] = scores[slot] / divisor;
}
