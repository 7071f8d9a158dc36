// Gives each entry whose row is in the window the square of its true distance, in place of its score from a product.

struct Params {
    depth: u32,
    keep: u32,
    first_query_row: u32,
    first_member_row: u32,
    member_rows: u32,
    no_direction: f32,
}

var<uniform> params: Params;
var<storage> queries: array<Point>;
var<storage> member_scales: array<f32>;
var<storage, read_write> lists: array<Entry>;
// No member that a list lacks had a lower score than this.
var<storage, read_write> bounds: array<f32>;

fn each(index: u32) {
    let entry = lists[index];
    let member = entry.row - params.first_member_row;
    if member >= params.member_rows { return; }
    if index % params.keep == 0u { bounds[index / params.keep] = entry.score; }

    let query = queries[index / params.keep];
    let scale = member_scales[member];
    var sum = vec4f();
    for (var k = 0u; k < params.depth; k += 4u) {
        let depths = depths_from(k, true);
        let a = query_line((query.row - params.first_query_row) * params.depth, depths);
        let b = member_line(member * params.depth, depths);
        // A fused multiply-add would leave a rounding error between equal points.
        let is_nil = ((a == b) & vec4(query.scale == scale)) | (k + FOUR >= vec4(params.depth));
        let difference = select(a * query.scale - b * scale, vec4f(), is_nil);
        sum += difference * difference;
    }
    lists[index].score = (sum.x + sum.y) + (sum.z + sum.w) + select(0.0, params.no_direction, scale == 0.0);
}
