// Unites the ends of arcs: one arc of each node, or all arcs of the nodes outside the giant set.

struct Params {
    sample: u32,
}

var<uniform> params: Params;
var<uniform> giant: u32;
var<storage> groups: array<u32>;
var<storage> weights: array<f32>;

fn link(node: u32, arc: u32) {
    if SKIPS_ZEROS {
        if weights[arc] == 0.0 { return; }
    }
    let other = neighbors[arc];
    if GROUPED {
        if groups[node] != groups[other] { return; }
    }
    unite(node, other);
}

fn each(node: u32) {
    let arc = offsets[node] + params.sample;
    if arc >= span.first_arc && arc < min(offsets[node + 1u], span.end_arc) {
        link(node, arc - span.first_arc);
    }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}

// An edge that leaves the giant set is seen from its other end.
fn wanted(node: u32) -> bool {
    return atomicLoad(&parents[node]) != giant;
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) { link(node, arc); }
}
