// Adds one slice of the edges to the strip's sums, in the shapes of `EdgeStyle::stroke`.
//
// The sums are integers, so they do not depend on the order of the threads. A workgroup lists 64 edges, or so many
// `shares` of them, and 32 threads then draw one at a time, so that a long one holds up no others. They go in fours that
// take a channel each, which makes their adds one memory transaction.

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

struct Listed {
    source: Node,
    goal: Node,
    ends: vec2u,
    width: f32,
    share: u32,
}

const FOURS = 8u;

var<workgroup> listed: array<Listed, 64>;
var<workgroup> listed_count: atomic<u32>;

fn list_edge(worker: u32) {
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
    var edge = Listed(nodes[ends.x], nodes[ends.y], ends, params.line_width, worker % params.shares);
    if WEIGHTED { edge.width *= relative_width(weights[index], params.mean_weight); }
    if SIZED { edge.width = widths[index]; }
    if COLORED {
        edge.source.color = colors[index];
        edge.goal.color = edge.source.color;
    }
    listed[atomicAdd(&listed_count, 1u)] = edge;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    if lane == 0u { atomicStore(&listed_count, 0u); }
    workgroupBarrier();
    if lane < 64u { list_edge(group * 64u + lane); }
    workgroupBarrier();
    let count = atomicLoad(&listed_count);
    for (var place = lane / (4u * FOURS); place < count; place += 64u / FOURS) {
        let edge = listed[place];
        let share = edge.share * FOURS + lane / 4u % FOURS;
        let seed = hash_pair(edge.ends.x, edge.ends.y);
        pen = Pen(lane % 4u, share, params.shares * FOURS, seed, current_rows(), strip.width, strip.unit);
        add_edge(edge.source, edge.goal, edge.ends.x == edge.ends.y, edge.width, params.line_width, params.arrows != 0u);
    }
}
