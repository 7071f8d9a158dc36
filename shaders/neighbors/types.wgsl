// What the kernels of a search hand to each other.

struct Point {
    row: u32,
    scale: f32, // its values are multiplied by this, which is 0 for a vector that has no direction
    norm: f32,  // the square of its distance from the centre
    list: u32,  // of a query
}

// A workgroup's work: at most a tile of queries, and the members that they are compared with.
struct Task {
    first_query: u32,
    query_count: u32,
    first_member: u32,
    member_count: u32,
    first_list: u32,
}

struct Entry {
    score: f32,
    row: u32,
}

// An empty entry has the same bits in both.
const FAR = 0x1.fffffep127f;
const NO_ROW = 0x7f7fffffu;

// Rows break ties, so the best entries are the same in whatever order they are met.
fn precedes(a: Entry, b: Entry) -> bool {
    return (a.score < b.score) | ((a.score == b.score) & (a.row < b.row));
}
