// Places the nodes that the earlier layout lacks, from the positions of those that it has.

struct Params {
    nodes: u32,
    spacing: f32,
    seed: u32,
}

// It hangs from the mean of some old nodes, or without any from a point on the rim that its root chooses.
struct NewNode {
    offset: vec3f, // in edges
    outwards: f32,
    node: u32,
    root: u32,
    first: u32, // of those old nodes, in `neighbors`
    end: u32,
}

var<uniform> params: Params;
var<uniform> state: State;
var<storage> new_nodes: array<NewNode>;
var<storage> neighbors: array<u32>;
var<storage, read_write> published: array<f32>;

fn each(index: u32) {
    let added = new_nodes[index];
    let centroid = narrow(state.centroid);
    let crowded = state.rms_radius / pow(f32(params.nodes), 1.0 / f32(DIM));
    let edge = select(params.spacing, crowded, crowded > 1e-3 * params.spacing);
    var outwards = normalize(narrow(hashed_point(hash_pair(hash_pair(added.root, state.age), params.seed))));
    var base = Vec();
    for (var place = added.first; place < added.end; place++) {
        let first = neighbors[place] * DIM;
        base += narrow(vec3f(published[first], published[first + 1u], published[first + DIM - 1u]));
    }
    if added.end > added.first {
        base /= f32(added.end - added.first);
        if distance(base, centroid) > 0.1 * edge { outwards = normalize(base - centroid); }
    } else {
        let rim = min(0.5 * largest(narrow(state.high - state.low)), 2.0 * state.rms_radius);
        base = centroid + (rim + edge) * outwards;
    }
    var own = base + edge * (narrow(added.offset) + added.outwards * outwards);
    for (var axis = 0u; axis < DIM; axis++) { published[added.node * DIM + axis] = own[axis]; }
}
