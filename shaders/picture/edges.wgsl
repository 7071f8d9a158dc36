// Adds one slice of the edges to the strip's sums, in the shapes of `EdgeStyle::stroke`.
//
// The sums are integers, so they do not depend on the order of the threads. An edge has `shares` times four threads.
// The four take a channel each, which makes their adds one memory transaction.

struct Params {
    first: u32,     // the place of this window's first arc among all arcs
    count: u32,
    per_slice: u32,
    shares: u32,
    node_count: u32,
    line_width: f32,
    mean_weight: f32,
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
// With the list, each edge may have a colour and a width of its own.
var<storage> colors: array<u32>;
var<storage> widths: array<f32>;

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
        let row = row_of(arc, params.node_count);
        if arc - offsets[row] >= out_degrees[row] { return; }
        ends = vec2u(row, neighbors[index]);
    } else {
        ends = edges[index];
    }
    var width = params.line_width;
    if WEIGHTED { width *= relative_width(weights[index], params.mean_weight); }
    if SIZED { width = widths[index]; }
    var source = nodes[ends.x];
    var goal = nodes[ends.y];
    if COLORED {
        source.color = colors[index];
        goal.color = source.color;
    }
    let seed = hash_pair(ends.x, ends.y);
    pen = Pen(lane % 4u, worker % params.shares, params.shares, seed, current_rows(), strip.width, strip.unit);
    add_edge(source, goal, ends.x == ends.y, width, params.line_width, params.arrows != 0u);
}
