// Unites each node with the neighbour that it chose.

struct Params {
    lone_partner: u32, // for those that have no neighbour; past the nodes if they are to stay alone
}

var<uniform> params: Params;
var<storage> choices: array<u32>;

fn each(node: u32) {
    let partner = select(params.lone_partner, choices[node], choices[node] < extent.count);
    if partner < extent.count { unite(node, partner); }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
