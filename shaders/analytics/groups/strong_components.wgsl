// Strong components by trimming and colouring, on rows that hold a node's out-arcs and then its in-arcs. The open
// nodes fall into parts, and no component spans two of them. Each stage selects nodes and advances until it runs dry.

const COUNT = 0u; // counts each node's arcs within its part
const TRIM = 1u; // a node with no way in or no way out is a component
const COLOUR = 2u; // each node takes the least colour that reaches it
const COLLECT = 3u; // the nodes of a colour that reach its origin are a component

struct Node {
    part: u32,
    colour: atomic<u32>,
    ways: array<atomic<u32>, 2>, // in and out
    pushed_in: atomic<u32>,
}

var<storage> out_degrees: array<u32>;
var<storage, read_write> nodes: array<Node>;
var<storage, read_write> labels: array<atomic<u32>>; // NONE while the node is open

fn close(node: u32, label: u32) {
    if atomicMin(&labels[node], label) == NONE { push(node); }
}

// The hash is a bijection. In its order, a chain of components takes few rounds however its nodes are numbered.
fn consider(node: u32) {
    if atomicLoad(&labels[node]) != NONE { return; }
    let own = &nodes[node];
    if wave.stage == COUNT {
        (*own).part = atomicLoad(&(*own).colour);
        atomicStore(&(*own).ways[0], 0u);
        atomicStore(&(*own).ways[1], 0u);
        push(node);
    } else if wave.stage == TRIM {
        if min(atomicLoad(&(*own).ways[0]), atomicLoad(&(*own).ways[1])) == 0u { close(node, node); }
    } else if wave.stage == COLOUR {
        atomicStore(&(*own).colour, hash(node));
        push(node);
    } else if atomicLoad(&(*own).colour) == hash(node) {
        close(node, node);
    }
}

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    let first_in = offsets[node] + out_degrees[node];
    let part = nodes[node].part;
    let colour = atomicLoad(&nodes[node].colour);
    var ways = vec2u();
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let leaves = span.first_arc + arc < first_in;
        if wave.stage == select(COLOUR, COLLECT, leaves) { continue; }
        let other = neighbors[arc];
        if other == node || atomicLoad(&labels[other]) != NONE || nodes[other].part != part { continue; }
        let far = &nodes[other];
        if wave.stage == COUNT {
            ways += vec2u(u32(!leaves), u32(leaves));
        } else if wave.stage == TRIM {
            if atomicSub(&(*far).ways[u32(!leaves)], 1u) == 1u { close(other, other); }
        } else if wave.stage == COLOUR {
            if colour >= atomicLoad(&(*far).colour) || colour >= atomicMin(&(*far).colour, colour) { continue; }
            if atomicExchange(&(*far).pushed_in, wave.index) != wave.index { push(other); }
        } else if atomicLoad(&(*far).colour) == colour {
            close(other, atomicLoad(&labels[node]));
        }
    }
    if ways.x > 0u { atomicAdd(&nodes[node].ways[0], ways.x); }
    if ways.y > 0u { atomicAdd(&nodes[node].ways[1], ways.y); }
}

fn next_wave(ended: Wave, found: Found) -> Wave {
    var next = ended;
    next.mode = ADVANCE;
    if !found.any {
        next.mode = select(SELECT, OVER, ended.mode == SELECT && ended.stage != TRIM);
        next.stage = (ended.stage + 1u) % 4u;
    }
    return next;
}
