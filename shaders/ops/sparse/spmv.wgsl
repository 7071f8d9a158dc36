// y[row] = beta p[row] + alpha (the sum of weight x[neighbor] + dangling p[row]).

struct Params {
    alpha: f32,
    beta: f32,
    uniform_share: f32,
}

alias Reduced = f32;
const IDENTITY = 0f;

var<uniform> params: Params;
var<uniform> dangling: f32;
var<storage> weights: array<f32>;
var<storage> personalization: array<f32>;
var<storage> x: array<f32>;
var<storage, read_write> y: array<f32>;

fn combine(a: f32, b: f32) -> f32 {
    return a + b;
}

fn term(row: u32, arc: u32, neighbor: u32) -> f32 {
    var value = x[neighbor];
    if WEIGHTED { value *= weights[arc]; }
    return value;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let tier = tier_of(group);
    let share = share_in_tier(tier, group, lane);
    let product = params.alpha * reduce_row_with(1u << tier.w, share, lane);
    if !share.writes { return; }
    if share.continues {
        y[share.row] += product;
        return;
    }
    var spread = params.beta;
    if DANGLING { spread += params.alpha * dangling; }
    var portion = params.uniform_share;
    if PERSONALIZED { portion = personalization[share.row]; }
    y[share.row] = product + spread * portion;
}
