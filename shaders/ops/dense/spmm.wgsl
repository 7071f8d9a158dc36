// Sparse rows times a dense matrix. Neighbouring threads take neighbouring columns, four each, so a workgroup works
// through its rows in several passes. The dense matrix is the operand `a`, with a depth for each node.

struct Params {
    width: u32, // threads across the columns, a power of two
}

var<uniform> params: Params;
var<storage> neighbors: array<u32>;
var<storage> weights: array<f32>;

// Four arcs at a time, with no branch between their loads, so that these overlap.
fn add_four_arcs(sum: vec4f, column: u32, wanted: vec4u, end: u32) -> vec4f {
    let arcs = min(wanted, vec4u(end - 1u));
    let nodes = vec4u(neighbors[arcs.x], neighbors[arcs.y], neighbors[arcs.z], neighbors[arcs.w]);
    var scale = vec4f(1f);
    if WEIGHTED { scale = vec4f(weights[arcs.x], weights[arcs.y], weights[arcs.z], weights[arcs.w]); }
    let rows = a_lines(column, nodes);
    let first_two = scale.x * rows[0] + select(vec4f(), scale.y * rows[1], wanted.y < end);
    let third = select(vec4f(), scale.z * rows[2], wanted.z < end);
    return sum + (first_two + (third + select(vec4f(), scale.w * rows[3], wanted.w < end)));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let lanes = share_of(group, 0u).lanes;
    let team = max(lanes, params.width);
    let parts = team / params.width;
    let part = lane % team / params.width;
    let column = 4u * (lane % params.width);
    for (var first = 0u; first < 256u / lanes; first += 256u / team) {
        let share = share_of(group, (first + lane / team) * lanes);
        var sum = vec4f();
        if column < operands.a_rows {
            for (var arc = share.first + part; arc < share.end; arc += 4u * parts) {
                sum = add_four_arcs(sum, column, arc + FOUR * parts, share.end);
            }
        }
        // A row has several parts only where there is a single pass.
        sum = sum_parts(sum, lane, part, parts, params.width);
        if share.writes & (part == 0u) { store(0u, share.row, column, sum); }
    }
}
