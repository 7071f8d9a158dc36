// Moves each opinion to the weighted mean of the node's conviction and its neighbours' opinions.

struct Params {
    count: u32,
    stubbornness: f32,
}

var<uniform> params: Params;
var<storage> convictions: array<f32>;
var<storage> neighbor_sums: array<f32>;
var<storage> strengths: array<f32>;
var<storage, read_write> opinions: array<f32>;
var<storage, read_write> changes: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let node = group * 256u + lane;
    if idle(group) || node >= params.count { return; }
    let total = params.stubbornness * convictions[node] + neighbor_sums[node];
    let opinion = total / (params.stubbornness + strengths[node]);
    changes[node] = abs(opinion - opinions[node]);
    opinions[node] = opinion;
}
