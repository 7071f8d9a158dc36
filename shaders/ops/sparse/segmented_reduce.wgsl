// results[row] = the reduction of the caller's `arc_value` over the row.

var<storage> weights: array<f32>;
var<storage> factors: array<Reduced>;
var<storage, read_write> results: array<Reduced>;

fn term(row: u32, arc: u32, neighbor: u32) -> Reduced {
    var weight = 1.0;
    if WEIGHTED { weight = weights[arc]; }
    var value = arc_value(row, window.first_arc + arc, neighbor, weight);
    if SCALED { value *= factors[neighbor]; }
    return value;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let tier = tier_of(group);
    let share = share_in_tier(tier, group, lane);
    var result = reduce_row_with(1u << tier.w, share, lane);
    if share.writes {
        if ACCUMULATE || share.continues { result = combine(results[share.row], result); }
        results[share.row] = result;
    }
}
