// Adds one slice of the edges to the strip's sums, in the shapes of `EdgeStyle::stroke`.
//
// The sums are integers, so they do not depend on the order of the threads. An edge has `shares` times four threads.
// The four take a channel each, which makes their adds one memory transaction.

struct Node {
    center: vec2f,
    radius: f32,
    color: u32,
}

struct Params {
    first: u32,     // the place of this window's first arc among all arcs
    count: u32,
    per_slice: u32,
    shares: u32,
    node_count: u32,
    line_width: f32,
    mean_weight: f32,
    thinnest: f32,
    widest: f32,
    arrows: u32,
}

var<uniform> params: Params;
var<storage> nodes: array<Node>;
var<storage> weights: array<f32>;
// Either the resident symmetric view, whose rows begin with the edges that leave the node,
var<storage> offsets: array<u32>;
var<storage> out_degrees: array<u32>;
var<storage> neighbors: array<u32>;
// or the list of edges.
var<storage> edges: array<vec2u>;

fn row_of(arc: u32) -> u32 {
    var low = 0u;
    var high = params.node_count;
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        if offsets[middle] <= arc { low = middle; } else { high = middle; }
    }
    return low;
}

fn draw(source: Node, goal: Node, is_loop: bool, width: f32) {
    let tones = vec2f(tone_of(source.color), tone_of(goal.color));
    if is_loop {
        let radius = 0.75 * source.radius;
        add_ring(source.center + vec2f(radius, -radius), radius, width, tones.x);
        return;
    }
    var end = goal.center;
    let span = distance(source.center, goal.center);
    let head = min(6.0 * params.line_width + 2.5 * width, 0.6 * (span - source.radius - goal.radius));
    if params.arrows != 0u && head > 0.0 {
        let back = (source.center - goal.center) / span;
        let aside = 0.38 * head * vec2f(-back.y, back.x);
        end += back * (goal.radius + head);
        add_arrowhead(goal.center + back * goal.radius, end + aside, end - aside, tones.y);
    }
    add_line(source.center, end, tones, width);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let worker = group * 64u + lane / 4u;
    let index = current_slice() * params.per_slice + worker / params.shares;
    if worker / params.shares >= params.per_slice || index >= params.count { return; }

    var ends: vec2u;
    if RESIDENT {
        let arc = params.first + index;
        let row = row_of(arc);
        if arc - offsets[row] >= out_degrees[row] { return; }
        ends = vec2u(row, neighbors[index]);
    } else {
        ends = edges[index];
    }
    var width = params.line_width;
    if WEIGHTED {
        width *= clamp(sqrt(abs(weights[index]) / params.mean_weight), params.thinnest, params.widest);
    }
    pen = Pen(lane % 4u, worker % params.shares, params.shares, hash_pair(ends.x, ends.y), current_rows());
    draw(nodes[ends.x], nodes[ends.y], ends.x == ends.y, width);
}
