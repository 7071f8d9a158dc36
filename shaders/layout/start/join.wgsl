// Unites each node with the neighbour that it chose.

var<storage> choices: array<u32>;

fn each(node: u32) {
    if choices[node] < extent.count { unite(node, choices[node]); }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
