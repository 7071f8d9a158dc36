// Adds up each node's slots, and scales the sum by the number of sources other than the node itself.

struct Params {
    scale_of_source: f32,
    scale_of_other: f32,
}

var<uniform> params: Params;
var<storage> places: array<u32>;
var<storage, read_write> scores: array<f32>;
var<storage, read_write> sums: array<vec4u>; // as `totals`

fn each(node: u32) {
    var sum = Doubles();
    var count = 0u;
    var level = 0u;
    for (var slot = slot_of(node, 0u); slot < slot_of(node + 1u, 0u); slot++) {
        sum = plus(sum, sum_in(totals[slot]));
        count += totals[slot].z;
        level = max(level, totals[slot].w);
    }
    sums[node] = vec4u(sum.high.x, sum.low.x, count, level);
    var score = bitcast<f32>(sum.high.x + (sum.low.x >> 31u));
    if CLOSENESS && score > 0.0 { score = f32(count) / score * f32(count); }
    scores[node] = score * select(params.scale_of_other, params.scale_of_source, places[node] != NO_PLACE);
}
