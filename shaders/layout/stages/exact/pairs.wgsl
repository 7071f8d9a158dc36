// What the kernels of K3 share. Each adds the push of every partner in a range.
//
// If it SPARES the largest component, the others stop pushing that once they are packed into its corners, since they
// would turn and stretch it. As partners they then have negative masses.

struct Params {
    count: u32,
    first_partner: u32,
    end_partner: u32,
}

// A node that a thread adds up pushes for.
struct Held {
    position: Vec,
    radius: f32,
    packed_share: f32, // 1 for a node that feels the packed components, and else 0
}

var<uniform> params: Params;
var<uniform> state: State;
var<storage> node: array<u32>;
var<storage> labels: array<u32>;
var<storage> position: array<Vec>;
var<storage> radius: array<f32>;

fn is_packed(slot: u32) -> bool {
    if SPARES { return state.packing != PACKS_AT_END && labels[node[slot]] != 0u; } else { return false; }
}

fn hold(slot: u32) -> Held {
    let present = min(slot, params.count - 1u);
    var own = Held(position[present], 0.0, f32(is_packed(present)));
    if OVERLAP { own.radius = radius[present]; }
    return own;
}

// One past the range has no mass.
fn partner_of(slot: u32) -> vec4f {
    let present = min(slot, params.count - 1u);
    let weight = select(0.0, mass[present], slot < params.end_partner);
    return body_of(position[present], select(weight, -weight, is_packed(present)));
}

fn felt_mass(body: vec4f, own: Held) -> f32 {
    if SPARES { return max(body_mass(body), -own.packed_share * body_mass(body)); }
    return body_mass(body);
}
