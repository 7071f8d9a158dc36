// Marks the nodes that are due in a level, so that a thin level costs little. On the way out those are the ones that the
// last level changed, and where their arcs lead. On the way back they are the ones that lie at the level.

// A node's deepest level is that of its last change, and falls to the next of its levels on the way back.
fn select_on_the_way_back(node: u32) {
    if atomicLoad(&marks.bits[mark_of(DEEPEST, node)]) != wave.level { return; }
    var lower = vec4u();
    for (var slot = slot_of(node, 0u); slot < slot_of(node + 1u, 0u); slot++) {
        let levels = levels_of(slot);
        lower = max(lower, select(vec4u(), levels, levels < vec4u(wave.level)));
    }
    atomicStore(&marks.bits[mark_of(DEEPEST, node)], max(max(lower.x, lower.y), max(lower.z, lower.w)));
    make_due(node);
}

fn make_due(node: u32) {
    atomicStore(&marks.bits[mark_of(DUE, node)], 1u);
}

fn spreads(node: u32) -> bool {
    return wave.stage != BACK && atomicLoad(&marks.bits[mark_of(wave.parity, node)]) != 0u;
}

fn select_node(node: u32) {
    // A node that is not due leaves no marks of its own.
    let stale = &marks.bits[mark_of(1u - wave.parity, node)];
    if atomicLoad(stale) != 0u { atomicStore(stale, 0u); }
    if BETWEENNESS {
        if wave.stage == BACK { select_on_the_way_back(node); }
    }
    if spreads(node) {
        make_due(node);
        if wave.stage == COUNT { atomicStore(&marks.bits[mark_of(DEEPEST, node)], wave.level - 1u); }
    }
}

fn wanted(node: u32) -> bool {
    return spreads(node);
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) { make_due(neighbors[arc]); }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) || wave.stage == START || wave.stage == OVER || wave.level == 0u { return; }
    let threads = 256u * launch.groups;
    for (var node = 256u * group + lane; node < shape.node_count; node += threads) {
        if span.first_arc == 0u { select_node(node); }
        if wanted(node) { deal_short_row(node, 0u, 1u); }
    }
    if wave.stage != BACK { sweep_long_rows(256u * group + lane, threads); }
    if loops_were_cut() { marks.fault = FAULT_LOOP_CUT; }
}
