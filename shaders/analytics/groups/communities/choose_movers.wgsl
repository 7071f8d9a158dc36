// Lets most of the nodes that are still alone look for a part. The others stay, so a part never loses a node and
// remains connected.

var<storage> totals: array<u32>;

fn each(node: u32) {
    let is_alone = nodes[node].proposed == node && totals[node] == nodes[node].volume;
    if is_alone && draw(node, turn.number) % STAYS_ONE_IN != 0u { nodes[node].group = NONE; }
}
