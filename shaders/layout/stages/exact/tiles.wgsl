// K3: a workgroup takes 32 nodes, and eight slices of it share each tile of partners, which keeps a large GPU busy on
// a small graph.

const TILE = 512u;
const SLICE = TILE / 8u;

var<workgroup> tile: array<vec4f, TILE>;
var<workgroup> tile_radii: array<f32, TILE>;

var<private> field: Vec;
var<private> falloffs: f32;

fn load_tile(first: u32, lane: u32) {
    workgroupBarrier();
    for (var part = 0u; part < TILE / 256u; part++) {
        let place = part * 256u + lane;
        tile[place] = partner_of(first + place);
        if OVERLAP { tile_radii[place] = radius[min(first + place, params.count - 1u)]; }
    }
    workgroupBarrier();
}

// `first` is the partner at the start of the tile.
fn add_slice(slot: u32, own: Held, first: u32, slice: u32) {
    var sum = Vec();
    var nearest = 1.0;
    for (var step = 0u; step < SLICE; step++) {
        let body = tile[slice + step];
        var other_radius = 0.0;
        if OVERLAP { other_radius = tile_radii[slice + step]; }
        let d = own.position - body_position(body);
        let d2 = dot(d, d);
        let factor = felt_mass(body, own) * disc_falloff(d2, own.radius + other_radius);
        sum += d * factor;
        if SOFT { falloffs += factor; }
        nearest = min(nearest, d2);
    }
    // Coincident partners are rare, so they are looked for outside the hot loop.
    if nearest == 0.0 {
        for (var place = slice; place < slice + SLICE; place++) {
            let body = tile[place];
            if all(body_position(body) == own.position) && first + place != slot {
                sum += felt_mass(body, own) * kick(slot, first + place);
            }
        }
    }
    field += sum;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let slot = group * 32u + lane % 32u;
    let own = hold(slot);
    let slice = lane / 32u * SLICE;
    for (var first = params.first_partner; first < params.end_partner; first += TILE) {
        load_tile(first, lane);
        if first + slice < params.end_partner { add_slice(slot, own, first, slice); }
    }

    workgroupBarrier();
    tile[lane] = body_of(field, falloffs);
    workgroupBarrier();
    if lane < 32u && slot < params.count {
        var total = tile[lane];
        for (var other = 1u; other < 8u; other++) { total += tile[32u * other + lane]; }
        add_push(slot, total);
    }
}
