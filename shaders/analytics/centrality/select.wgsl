// Marks the sources that are due at each node in a level, so that a thin level costs little. On the way out those are
// the ones that the last level changed, there or where an arc comes from. On the way back they lie at the level.

// A node's deepest level is that of its last change, and falls to the next of its levels on the way back.
fn select_on_the_way_back(node: u32) {
    if atomicLoad(&marks.bits[mark_of(DEEPEST, node)]) != wave.level { return; }
    var lower = vec4u();
    var due = 0u;
    // A fixed number of rounds lets their loads overlap.
    for (var round = 0u; round < 8u; round++) {
        let part = round & ((1u << shape.slot_bits) - 1u);
        let levels = levels_of(slot_of(node, part));
        lower = max(lower, select(vec4u(), levels, levels < vec4u(wave.level)));
        due |= bits_of(levels == vec4u(wave.level)) << (4u * part);
    }
    atomicStore(&marks.bits[mark_of(DEEPEST, node)], max(max(lower.x, lower.y), max(lower.z, lower.w)));
    make_due(node, due);
}

fn make_due(node: u32, sources: u32) {
    atomicOr(&marks.bits[mark_of(DUE, node)], sources);
}

fn spreading(node: u32) -> u32 {
    if wave.stage == BACK { return 0u; }
    return atomicLoad(&marks.bits[mark_of(wave.parity, node)]);
}

// Whether this level has anything to do for the node.
fn is_busy(node: u32) -> bool {
    let goes_back = wave.stage == BACK;
    let mark = atomicLoad(&marks.bits[mark_of(select(wave.parity, DEEPEST, goes_back), node)]);
    let stale = atomicLoad(&marks.bits[mark_of(1u - wave.parity, node)]);
    return (stale != 0u) | select(mark != 0u, mark == wave.level, goes_back);
}

fn select_node(node: u32, changed: u32) {
    // A slot that is not due leaves no marks of its own.
    let stale = &marks.bits[mark_of(1u - wave.parity, node)];
    if atomicLoad(stale) != 0u { atomicStore(stale, 0u); }
    if BETWEENNESS {
        if wave.stage == BACK { select_on_the_way_back(node); }
    }
    if changed == 0u { return; }
    // The other stages have a second parity to bring up to date.
    if wave.stage == COUNT {
        atomicStore(&marks.bits[mark_of(DEEPEST, node)], wave.level - 1u);
    } else {
        make_due(node, changed);
    }
}

fn wanted(node: u32) -> bool {
    return spreading(node) != 0u;
}

fn visit(node: u32, arcs: Arcs) {
    let changed = spreading(node);
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) { make_due(neighbors[arc], changed); }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) || wave.stage == START || wave.stage == OVER || wave.level == 0u { return; }
    let threads = 256u * launch.groups;
    // Few nodes are busy, so the marks of four are loaded together.
    for (var first = 256u * group + lane; first < shape.node_count; first += 4u * threads) {
        var busy = 0u;
        for (var round = 0u; round < 4u; round++) {
            let node = first + round * threads;
            busy |= u32((node < shape.node_count) & is_busy(min(node, shape.node_count - 1u))) << round;
        }
        for (; busy != 0u; busy &= busy - 1u) {
            let node = first + firstTrailingBit(busy) * threads;
            let changed = spreading(node);
            if span.first_arc == 0u { select_node(node, changed); }
            if changed != 0u { deal_short_row(node, 0u, 1u); }
        }
    }
    if wave.stage != BACK { sweep_long_rows(256u * group + lane, threads); }
    if loops_were_cut() { marks.fault = FAULT_LOOP_CUT; }
}
