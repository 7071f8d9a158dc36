// A node while groups form. In local moving the groups are the communities, and in refinement their parts.

struct Node {
    group: u32, // in refinement, NONE while the node looks for a part to join
    community: u32,
    volume: u32,
    proposed: u32, // the group that it is in after this turn
}

struct Turn {
    seed: u32,
    number: u32,
}

var<uniform> turn: Turn;
var<storage, read_write> nodes: array<Node>;

// Neighbours that moved at once could swap for ever, so each turn lets a random share of the nodes move.
fn draw(node: u32, salt: u32) -> u32 {
    return hash_pair(node, hash_pair(turn.seed, salt));
}
