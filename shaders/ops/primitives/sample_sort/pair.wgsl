// What the kernels of a sample sort share. A pair is a key and its index, so no two are equal, and the result does not
// depend on the order in which atomics hand out places.

struct Params {
    count: u32,
    buckets: u32, // a power of two
}

const POSITION_BITS = 22u;

var<uniform> params: Params;

// One word holds a bucket or a run, and a position.
fn packed(part: u32, position: u32) -> u32 { return (part << POSITION_BITS) | position; }
fn part_of(word: u32) -> u32 { return word >> POSITION_BITS; }
fn position_of(word: u32) -> u32 { return word % (1u << POSITION_BITS); }

fn precedes(a: vec2u, b: vec2u) -> bool {
    return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}
