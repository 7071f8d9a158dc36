// Adds the highlighted edges to the sums, or under STYLED those that have styles of their own.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage, read_write> sums: array<atomic<u32>>;
var<storage> lit_edges: array<LitEdge>;
var<storage> styled_edges: array<StyledEdge>;
var<storage, read_write> found: array<FoundArcs>;
// `stroke.wgsl` names it.
var<storage> offsets: array<u32>;

fn is_lit(inverted_arc: u32) -> bool {
    return inverted_arc != 0u && (marks_of(~inverted_arc) & ARC_LIT) != 0u;
}

fn draw_styled(index: u32, thread: u32) {
    let edge = styled_edges[index];
    let arcs = found[index].own;
    if arcs[0] == 0u || (marks_of(~arcs[0]) & ARC_HIDDEN) != 0u { return; }
    var width = width_by_weight(max(view.line_width, view.scale_factor), found[index].weight);
    if (edge.flags & EDGE_SIZED) != 0u { width = edge.width * view.scale_factor; }
    let color = unpack4x8unorm(edge.color);
    let is_colored = (edge.flags & EDGE_COLORED) != 0u;
    var opacity = select(view.ceiling, color.a, is_colored);
    if view.fades != 0u && !is_lit(arcs[0]) && !is_lit(arcs[1]) { opacity *= FADED; }
    let paint = vec4f(color.rgb, select(0.0, 1.0, is_colored));
    draw_edge(vec2u(edge.source, edge.goal), width, paint, opacity, thread, view.listed_shares);
}

fn draw_lit(index: u32, thread: u32) {
    let edge = lit_edges[index];
    if edge.boldness == 0.0 { return; }
    let width = width_by_weight(max(view.line_width, edge.boldness), edge.weight);
    draw_edge(vec2u(edge.source, edge.goal), width, vec4f(0.0), 1.0, thread, view.listed_shares);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = group_index(id) * 256u + lane;
    let index = thread / (4u * view.listed_shares);
    if index >= params.count { return; }
    if STYLED { draw_styled(index, thread); } else { draw_lit(index, thread); }
}
