// Each node whose turn it is finds the best community among its neighbours'.

var<storage> groups: array<u32>;

// Neighbours that moved at once could swap for ever, so each turn lets a random share of the nodes move.
fn wanted(row: u32) -> bool {
    return draw(row, turns.number / TURNS) % TURNS == turns.number % TURNS;
}

fn arc_key(row: u32, arc: u32, neighbor: u32) -> vec2u {
    return vec2u(select(groups[neighbor], NONE, neighbor == row), weight_of(arc));
}

// Its own community wins a tie.
fn score(row: u32, group: u32, links: u32) -> u32 {
    if group != groups[row] { return gain(row, f32(links), totals[group]); }
    let chance = f32(draw(row, ~turns.number) >> 8u) / 16777216.0;
    return gain(row, f32(links) * fma(-turns.heat, chance, 1.0), totals[group] - volumes[row]) + 1u;
}

fn choose(row: u32, group: u32, best: u32) {
    if best > score(row, groups[row], 0u) { proposed[row] = group; }
}
