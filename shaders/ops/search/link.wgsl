// Unites the ends of arcs: one arc of each node, or all arcs of the nodes outside the giant set.

struct Params {
    sample: u32,
}

var<uniform> params: Params;
var<uniform> giant: u32;
var<storage> groups: array<u32>;

fn link(node: u32, other: u32) {
    if GROUPED {
        if groups[node] != groups[other] { return; }
    }
    unite(node, other);
}

fn each(node: u32) {
    let arc = offsets[node] + params.sample;
    if arc >= span.first_arc && arc < min(offsets[node + 1u], span.end_arc) {
        link(node, neighbors[arc - span.first_arc]);
    }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}

// An edge that leaves the giant set is seen from its other end.
fn wanted(node: u32) -> bool {
    return atomicLoad(&parents[node]) != giant;
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) { link(node, neighbors[arc]); }
}
