// The pieces of the rows that one workgroup cannot take in a vote. Those of a row follow each other.

struct Piece {
    row: u32,
    first_arc: u32,
    end_arc: u32,
    number: u32, // within its row
    count: u32, // of its row's pieces
    first_slot: u32, // its row's table
    slot_count: u32,
    best_score: u32,
    best_key: u32,
}

var<storage, read_write> pieces: array<Piece>;

// Of two scores, each with its key.
fn better(a: vec2u, b: vec2u) -> vec2u {
    return select(a, b, b.x > a.x || (b.x == a.x && b.y < a.y));
}
