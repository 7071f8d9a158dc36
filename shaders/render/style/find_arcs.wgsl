// Finds the two arcs of each styled edge in one window, and marks them. LANES threads search each row. Under CLAIM, one
// thread then takes the first of the parallel arcs that no other style has.

struct Window {
    first: u32,
    end: u32,
}

var<uniform> window: Window;
var<storage> styled_edges: array<StyledEdge>;
var<storage, read_write> found: array<FoundArcs>;
var<storage> offsets: array<u32>;
var<storage> out_degrees: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<f32>;

// The arcs in the window among which the edge is, in the row of its source (side 0) or of its goal.
fn candidates(edge: StyledEdge, side: u32) -> vec2u {
    let row = select(edge.source, edge.goal, side == 1u);
    let middle = offsets[row] + out_degrees[row];
    var arcs = select(vec2u(offsets[row], middle), vec2u(middle, offsets[row + 1u]), side == 1u);
    if (edge.flags & EDGE_EITHER_WAY) != 0u { arcs = vec2u(offsets[row], offsets[row + 1u]); }
    return vec2u(max(arcs.x, window.first), min(arcs.y, window.end));
}

fn weight_of(arc: u32) -> f32 {
    if WEIGHTED { return weights[arc - window.first]; } else { return 1.0; }
}

fn is_match(edge: StyledEdge, side: u32, arc: u32) -> bool {
    if neighbors[arc - window.first] != select(edge.goal, edge.source, side == 1u) { return false; }
    return (edge.flags & EDGE_ALL_PARALLEL) != 0u || weight_of(arc) == edge.weight;
}

fn marks_for(edge: StyledEdge) -> u32 {
    return ARC_STYLED | select(0u, ARC_HIDDEN, (edge.flags & EDGE_HIDDEN) != 0u);
}

fn search(index: u32, side: u32, lane: u32) {
    let edge = styled_edges[index];
    let arcs = candidates(edge, side);
    for (var arc = arcs.x + lane; arc < arcs.y; arc += LANES) {
        if is_match(edge, side, arc) {
            atomicMax(&found[index].first[side], ~arc);
            if (edge.flags & EDGE_ALL_PARALLEL) != 0u { mark(arc, marks_for(edge)); }
        }
    }
}

fn claim(index: u32, side: u32) {
    if found[index].own[side] != 0u { return; }
    let edge = styled_edges[index];
    let arcs = candidates(edge, side);
    for (var arc = max(arcs.x, ~atomicLoad(&found[index].first[side])); arc < arcs.y; arc++) {
        if !is_match(edge, side, arc) { continue; }
        if (edge.flags & EDGE_ALL_PARALLEL) == 0u && (mark(arc, ARC_CLAIMED) & ARC_CLAIMED) != 0u { continue; }
        mark(arc, marks_for(edge));
        found[index].own[side] = ~arc;
        if side == 0u { found[index].weight = weight_of(arc); }
        return;
    }
}

fn each(thread: u32) {
    let task = thread / select(LANES, 1u, CLAIM);
    if (styled_edges[task / 2u].flags & EDGE_PRESENT) == 0u { return; }
    if CLAIM { claim(task / 2u, task % 2u); } else { search(task / 2u, task % 2u, thread % LANES); }
}
