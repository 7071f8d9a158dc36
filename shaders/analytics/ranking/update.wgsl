// Makes `next` the scores. Each workgroup leaves the totals of its chunk.

struct Params {
    count: u32,
    chunk: u32,
}

var<uniform> params: Params;
var<uniform> next_sum: f32;
var<storage> next: array<f32>;
var<storage> shares: array<f32>;
var<storage, read_write> scores: array<f32>;
var<storage, read_write> input: array<f32>;
var<storage, read_write> partials: array<Totals>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let end = min((group + 1u) * params.chunk, params.count);
    var totals = Totals();
    for (var slot = group * params.chunk + lane; slot < end; slot += 256u) {
        let old = scores[slot];
        var score = next[slot];
        if SHIFTED { score += old; }
        if RESCALED {
            // A matrix of zeros prefers no node, so the scores stay as they are.
            let sum = next_sum + f32(SHIFTED);
            score = select(old, score / sum, sum > 0.0);
        }
        var dangling = 0.0;
        if SHARED {
            let share = shares[slot];
            input[slot] = score * share;
            dangling = select(0.0, score, share == 0.0);
        }
        scores[slot] = score;
        let change = abs(score - old);
        var peak = vec2f(score, change);
        // Each score is held to its own size, or a small part that diverges could hide beside a large one.
        if GROWS { peak = vec2f(1.0, change / score); }
        totals = combine(totals, Totals(dangling, score, score * score, change, peak.x, peak.y));
    }
    totals = workgroup_reduce(totals, lane);
    if lane == 0u { partials[group] = totals; }
}
