// Makes the highlighted nodes stand out. Under ARCS, lists the edges that light up with them in one window, and makes
// the far ends of those stand out too.

struct Params {
    light_count: u32,
    first: u32, // of the window's arcs
    end: u32,
    has_marks: u32,
    is_directed: u32,
}

struct Light {
    node: u32,
    partner: u32, // the node to which its edges light up, or one of the two below
    first_task: u32,
    stride: u32, // each task takes one of this many arcs
}

const ANY_PARTNER = 0xffffffffu;
const PARTNER_IN_SET = 0xfffffffeu;
const PATH_BOLDNESS = 2.0;

var<uniform> params: Params;
var<storage> lights: array<Light>;
var<storage, read_write> style_words: array<atomic<u32>>;
var<storage, read_write> lit_edges: array<LitEdge>;
var<storage> offsets: array<u32>;
var<storage> out_degrees: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<f32>;

fn light_of(task: u32) -> Light {
    var low = 0u;
    var high = params.light_count;
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        if lights[middle].first_task <= task { low = middle; } else { high = middle; }
    }
    return lights[low];
}

fn leads_to(row: u32, goal: u32) -> bool {
    for (var arc = max(offsets[row], params.first); arc < min(offsets[row] + out_degrees[row], params.end); arc++) {
        if neighbors[arc - params.first] == goal { return true; }
    }
    return false;
}

fn lights_up(light: Light, other: u32, is_incoming: bool) -> bool {
    if light.partner == ANY_PARTNER { return true; }
    if light.partner == PARTNER_IN_SET { return !is_incoming && (atomicLoad(&style_words[2u * other]) & IN_SET) != 0u; }
    // A path goes against an edge only where none leads its way.
    return other == light.partner && !(is_incoming && params.is_directed != 0u && leads_to(light.node, other));
}

fn light_arc(task: u32) {
    let light = light_of(task);
    let arc = offsets[light.node] + (task - light.first_task) * light.stride + hash(task) % light.stride;
    if arc < params.first || arc >= min(offsets[light.node + 1u], params.end) { return; }
    let other = neighbors[arc - params.first];
    let is_incoming = arc - offsets[light.node] >= out_degrees[light.node];
    var edge = LitEdge(light.node, other, 1.0, 0.0);
    if lights_up(light, other, is_incoming) {
        var had = 0u;
        if params.has_marks != 0u { had = mark(arc, ARC_LIT); }
        if (had & ARC_HIDDEN) == 0u { atomicOr(&style_words[2u * other], STANDS_OUT); }
        if (had & ARC_STYLED) == 0u { edge.boldness = select(1.0, PATH_BOLDNESS, light.partner < PARTNER_IN_SET); }
    }
    if is_incoming { edge = LitEdge(other, light.node, 1.0, edge.boldness); }
    if WEIGHTED { edge.weight = weights[arc - params.first]; }
    lit_edges[task] = edge;
}

fn each(index: u32) {
    if ARCS {
        light_arc(index);
    } else {
        let light = lights[index];
        atomicOr(&style_words[2u * light.node], STANDS_OUT | select(0u, IN_SET, light.partner == PARTNER_IN_SET));
    }
}
