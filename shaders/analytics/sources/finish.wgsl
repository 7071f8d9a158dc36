// Adds up each node's slots, and scales the sum by the number of sources other than the node itself.

struct Params {
    scale_of_source: f32,
    scale_of_other: f32,
}

var<uniform> params: Params;
var<storage> places: array<u32>;
var<storage, read_write> scores: array<f32>;

fn each(node: u32) {
    var sum = vec2f();
    for (var slot = slot_of(node, 0u); slot < slot_of(node + 1u, 0u); slot++) {
        sum += totals[slot].xy + totals[slot].zw;
    }
    var score = sum.x;
    if CLOSENESS && sum.x > 0.0 { score = sum.y / sum.x * sum.y; }
    scores[node] = score * select(params.scale_of_other, params.scale_of_source, places[node] < shape.source_count);
}
