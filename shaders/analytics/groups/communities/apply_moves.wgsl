// Ends a turn: moves the nodes to the groups that they have proposed.

var<storage> volumes: array<u32>;
var<storage> proposed: array<u32>;
var<storage, read_write> groups: array<u32>; // in refinement, pairs of a part and a community
var<storage, read_write> totals: array<atomic<u32>>;
var<storage, read_write> changes: array<atomic<u32>>;
var<storage, read_write> turns: Turns;

fn each(node: u32) {
    if node == 0u {
        turns.number++;
        turns.heat = max(turns.heat - turns.cooling, 0.0);
    }
    let place = select(node, 2u * node, REFINES);
    let before = groups[place];
    let after = proposed[node];
    if before == after { return; }
    groups[place] = after;
    atomicSub(&totals[before], volumes[node]);
    atomicAdd(&totals[after], volumes[node]);
    if !REFINES { atomicAdd(&changes[0], 1u); }
}
