// Each node whose turn it is finds the neighbouring group that raises modularity most.

struct Params {
    penalty: f32, // the resolution over the volume of the graph
}

var<uniform> params: Params;
var<storage> weights: array<u32>;
var<storage> totals: array<u32>;

fn wanted(row: u32) -> bool {
    if REFINES { return nodes[row].group == NONE; }
    return draw(row, control.iteration) % TURNS == turn.number;
}

fn arc_key(row: u32, arc: u32, neighbor: u32) -> vec2u {
    var counts = neighbor != row;
    if REFINES { counts = nodes[neighbor].community == nodes[row].community; }
    var weight = 1u;
    if WEIGHTED { weight = weights[arc]; }
    return vec2u(select(NONE, nodes[neighbor].group, counts), weight);
}

// Its own group wins a tie.
fn score(row: u32, group: u32, links: u32) -> u32 {
    let volume = nodes[row].volume;
    let is_own = group == select(nodes[row].group, row, REFINES);
    let others = totals[group] - select(0u, volume, is_own);
    return key_of(f32(links) - params.penalty * f32(volume) * f32(others)) + u32(is_own);
}

fn choose(row: u32, group: u32, best: u32) {
    if best > score(row, nodes[row].proposed, 0u) { nodes[row].proposed = group; }
}
