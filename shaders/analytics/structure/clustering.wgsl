// The share of the possible arcs among a node's neighbours that are there.

struct Params {
    arcs_per_gain: f32,
}

var<uniform> params: Params;
var<storage> offsets: array<u32>;
var<storage> degrees: array<u32>; // the arcs that lead to each node in the oriented rows
var<storage> tallies: array<vec2u>;
var<storage, read_write> scores: array<f32>;

fn each(node: u32) {
    let degree = f32(degrees[node] + offsets[node + 1u] - offsets[node]);
    let arcs = params.arcs_per_gain * (f32(tallies[node].x) + f32(tallies[node].y) * 4294967296.0);
    let possible = max(degree * (degree - 1.0), 1.0);
    // A GPU's division may miss an exact 1.
    scores[node] = select(arcs / possible, 1.0, arcs >= possible);
}
