// Makes each node a child of its root.

fn each(node: u32) {
    atomicMin(&parents[node], find(node));
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
