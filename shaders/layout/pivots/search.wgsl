// A breadth-first search from all pivots at once, with a bit for each. Hops take 16 bits, and 0 stands for none.

const SEARCHING = 0u;
const ENDING = 1u; // a last round, in which the nodes that were not reached lose their hops
const OVER = 2u;

struct Search {
    mode: u32,
    round: u32,
    again: u32, // the graph has changed since it began
}
