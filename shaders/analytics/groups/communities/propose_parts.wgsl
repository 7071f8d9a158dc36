// Most of the nodes that are still alone look for a part within their community. The others stay and can be joined,
// so a part never loses a node and remains connected.

var<storage> groups: array<vec2u>; // each node's part and community

// In the first turns few stay, which gives larger parts.
fn wanted(row: u32) -> bool {
    let stays = (draw(row, turns.number) & select(1u, 3u, turns.number < 2u)) == 0u;
    return !stays && totals[row] == volumes[row];
}

fn arc_key(row: u32, arc: u32, neighbor: u32) -> vec2u {
    let other = groups[neighbor];
    return vec2u(select(NONE, other.x, other.y == groups[row].y), weight_of(arc));
}

// A part is named after the node that it has grown from.
fn score(row: u32, part: u32, links: u32) -> u32 {
    return select(gain(row, f32(links), totals[part]), 0u, wanted(part));
}

fn choose(row: u32, part: u32, best: u32) {
    if best > key_of(0.0) { proposed[row] = part; }
}
