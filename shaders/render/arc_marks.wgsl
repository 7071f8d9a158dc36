// Four bits for each arc of the symmetric view. Both arcs of a styled edge are marked.

const ARC_STYLED = 1u;
const ARC_HIDDEN = 2u;
const ARC_LIT = 4u;
const ARC_CLAIMED = 8u; // by the style of one edge, where there may be parallel ones

var<storage, read_write> marks: array<atomic<u32>>;

fn marks_of(arc: u32) -> u32 {
    return atomicLoad(&marks[arc / 8u]) >> (4u * (arc % 8u));
}

// Returns the marks that it had.
fn mark(arc: u32, added: u32) -> u32 {
    return atomicOr(&marks[arc / 8u], added << (4u * (arc % 8u))) >> (4u * (arc % 8u));
}
