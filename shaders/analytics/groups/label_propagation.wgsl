// Each node takes the label that most of its neighbours have.

var<storage> labels: array<u32>;
var<storage, read_write> next: array<u32>; // until it is written, the label before the present one
var<storage, read_write> changes: array<atomic<u32>>;

fn wanted(row: u32) -> bool {
    return true;
}

fn arc_key(row: u32, arc: u32, neighbor: u32) -> vec2u {
    return vec2u(select(labels[neighbor], NONE, neighbor == row), 1u);
}

fn score(row: u32, key: u32, sum: u32) -> u32 {
    return sum;
}

// Labels end up at rest or swapping back and forth. Both show as no change from two steps before.
fn choose(row: u32, key: u32, votes: u32) {
    if key != next[row] && atomicLoad(&changes[0]) == 0u { atomicStore(&changes[0], 1u); }
    next[row] = key;
}
