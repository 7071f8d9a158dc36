// Gives each node the style that it is drawn with: that of the appearance, eased, under the node's own.

struct Params {
    share: f32, // how much of the way each radius goes
    typical_radius: f32,
    neutral_color: u32,
    known_arcs: u32, // those that a new node may look along for a colour
    seed: u32,
    bound_count: u32,
}

// A radius of 0 says that the node is too new to have one.
struct Look {
    radius: f32,
    color: u32,
}

struct Eased {
    radius: f32,
    // Breaks ties between equal discs. An index would do so anew after each removal.
    shrink: f32,
}

struct Override {
    bits: u32, // its size, with flags in place of the lowest bits
    color: u32,
}

const SIZED = 2u;
const COLORED = 4u;
const NEIGHBORS_TRIED = 8u;

var<uniform> params: Params;
var<storage> looks: array<Look>;
var<storage, read_write> eased: array<Eased>;
var<storage> overrides: array<Override>;
var<storage, read_write> styles: array<NodeStyle>;
// Where runs of the nodes that the newest graph still has start and end, in turn.
var<storage> bounds: array<u32>;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;

fn look_of(node: u32) -> Look {
    if looks[node].radius > 0.0 { return looks[node]; }
    let end = min(min(offsets[node + 1u], offsets[node] + NEIGHBORS_TRIED), params.known_arcs);
    for (var arc = offsets[node]; arc < end; arc++) {
        let other = looks[neighbors[arc]];
        if other.radius > 0.0 { return Look(params.typical_radius, other.color); }
    }
    return Look(params.typical_radius, params.neutral_color);
}

fn remains(node: u32) -> bool {
    var low = 0u;
    var high = params.bound_count;
    while low < high {
        let middle = low + (high - low) / 2u;
        if bounds[middle] <= node { low = middle + 1u; } else { high = middle; }
    }
    return low % 2u == 1u;
}

fn each(node: u32) {
    var look = look_of(node);
    var state = eased[node];
    if state.radius == 0.0 { state = Eased(look.radius, 1.0 - f32(hash_pair(node, params.seed) >> 24u) / 262144.0); }
    state.radius = select(mix(state.radius, look.radius, params.share), look.radius, params.share == 1.0);
    eased[node] = state;

    let own = overrides[node];
    let radius = select(state.radius, params.typical_radius * bitcast<f32>(own.bits & ~FLAGS), (own.bits & SIZED) != 0u);
    // The edges of a node that is wholly clear keep their colour.
    if (own.bits & COLORED) != 0u { look.color = select(own.color, look.color & 0xffffffu, own.color >> 24u == 0u); }
    let hidden = select(HIDDEN, own.bits & HIDDEN, remains(node));
    styles[node] = NodeStyle((bitcast<u32>(radius * state.shrink) & ~FLAGS) | hidden, look.color);
}
