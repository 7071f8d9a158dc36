// Comes before the first turn. Puts each node into its community or, for refinement, into a part of its own, and adds
// up the groups' volumes.

var<uniform> first_turn: Turns;
var<storage> volumes: array<u32>;
var<storage> labels: array<u32>;
var<storage, read_write> groups: array<vec2u>;
var<storage, read_write> proposed: array<u32>;
var<storage, read_write> totals: array<atomic<u32>>;
var<storage, read_write> changes: array<u32>;
var<storage, read_write> turns: Turns;

fn each(node: u32) {
    if node == 0u {
        turns = first_turn;
        changes[0] = 0u;
    }
    if REFINES {
        groups[node] = vec2u(node, labels[node]);
        proposed[node] = node;
        atomicStore(&totals[node], volumes[node]);
    } else {
        proposed[node] = labels[node];
        atomicAdd(&totals[labels[node]], volumes[node]);
    }
}
