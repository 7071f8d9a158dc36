// K3: adds the push of every partner in a range. A workgroup takes 32 times HELD nodes, and eight slices of it
// share each tile of partners, which keeps a large GPU busy on a small graph.
//
// If it SPARES the largest component, the others stop pushing that once they are packed into its corners, since they
// would turn and stretch it. Their masses are then negative in the tile.

struct Params {
    count: u32,
    first_partner: u32,
    end_partner: u32,
}

const TILE = 512u;
const SLICE = TILE / 8u;

var<uniform> params: Params;
var<uniform> state: State;
var<storage> node: array<u32>;
var<storage> labels: array<u32>;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> radius: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

var<workgroup> tile: array<vec4f, max(TILE, 256u * HELD)>;
var<workgroup> tile_radii: array<f32, TILE>;

fn is_packed(slot: u32) -> bool {
    if SPARES { return state.packing != PACKS_AT_END && labels[node[slot]] != 0u; } else { return false; }
}

// `packed_share` is 1 for a node that feels the packed components, and else 0.
fn felt_mass(body: vec4f, packed_share: f32) -> f32 {
    if SPARES { return max(body_mass(body), -packed_share * body_mass(body)); }
    return body_mass(body);
}

fn load_tile(first: u32, lane: u32) {
    workgroupBarrier();
    for (var part = 0u; part < TILE / 256u; part++) {
        let place = part * 256u + lane;
        let partner = min(first + place, params.count - 1u);
        let weight = select(0.0, mass[partner], first + place < params.end_partner);
        tile[place] = body_of(position[partner], select(weight, -weight, is_packed(partner)));
        if OVERLAP { tile_radii[place] = radius[partner]; }
    }
    workgroupBarrier();
}

// One of the nodes that a thread adds up pushes for.
struct Held {
    slot: u32,
    position: Vec,
    radius: f32,
    packed_share: f32,
    field: Vec,
    falloffs: f32,
}

var<private> held: array<Held, HELD>;

fn hold(slot: u32) -> Held {
    let present = min(slot, params.count - 1u);
    var own = Held(slot, position[present], 0.0, f32(is_packed(present)), Vec(), 0.0);
    if OVERLAP { own.radius = radius[present]; }
    return own;
}

// `first` is the partner at the start of the tile.
fn add_slice(first: u32, slice: u32) {
    var sums: array<Vec, HELD>;
    var nearest = 1.0;
    for (var step = 0u; step < SLICE; step++) {
        let body = tile[slice + step];
        var other_radius = 0.0;
        if OVERLAP { other_radius = tile_radii[slice + step]; }
        for (var own = 0u; own < HELD; own++) {
            let d = held[own].position - body_position(body);
            let d2 = dot(d, d);
            let factor = felt_mass(body, held[own].packed_share) * disc_falloff(d2, held[own].radius + other_radius);
            sums[own] += d * factor;
            if SOFT { held[own].falloffs += factor; }
            nearest = min(nearest, d2);
        }
    }
    // Coincident partners are rare, so they are looked for outside the hot loop.
    if nearest == 0.0 {
        for (var place = slice; place < slice + SLICE; place++) {
            let body = tile[place];
            for (var own = 0u; own < HELD; own++) {
                if all(body_position(body) == held[own].position) && first + place != held[own].slot {
                    sums[own] += felt_mass(body, held[own].packed_share) * kick(held[own].slot, first + place);
                }
            }
        }
    }
    for (var own = 0u; own < HELD; own++) { held[own].field += sums[own]; }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    for (var own = 0u; own < HELD; own++) { held[own] = hold((group * HELD + own) * 32u + lane % 32u); }
    let slice = lane / 32u * SLICE;
    for (var first = params.first_partner; first < params.end_partner; first += TILE) {
        load_tile(first, lane);
        if first + slice < params.end_partner { add_slice(first, slice); }
    }

    // Slice n adds up the nth nodes that were held.
    workgroupBarrier();
    for (var own = 0u; own < HELD; own++) { tile[own * 256u + lane] = body_of(held[own].field, held[own].falloffs); }
    workgroupBarrier();
    let slot = group * HELD * 32u + lane;
    if lane < 32u * HELD && slot < params.count {
        let place = lane / 32u * 256u + lane % 32u;
        var total = tile[place];
        for (var other = 1u; other < 8u; other++) { total += tile[32u * other + place]; }
        force[slot] += law.push_strength * mass[slot] * body_position(total);
        if SOFT { stiffness[slot] += push_stiffness(mass[slot], body_mass(total)); }
    }
}
