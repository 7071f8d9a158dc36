// The edges that are drawn from lists, and so are never thinned.

struct StyledEdge {
    source: u32,
    goal: u32,
    color: u32,
    width: f32,
    weight: f32,
    flags: u32,
}

const EDGE_PRESENT = 1u;
const EDGE_COLORED = 2u;
const EDGE_SIZED = 4u;
const EDGE_HIDDEN = 8u;
const EDGE_ALL_PARALLEL = 16u;
const EDGE_EITHER_WAY = 32u;

// A styled edge in the row of its source and in that of its goal. Arcs are inverted, so that 0 is none.
struct FoundArcs {
    first: array<atomic<u32>, 2>,
    own: array<u32, 2>,
    weight: f32,
}

struct LitEdge {
    source: u32,
    goal: u32,
    weight: f32,
    boldness: f32, // 0 for no edge
}
