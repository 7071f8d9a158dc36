// K3: adds the push of every partner in a range. A workgroup takes 32 nodes, and eight slices of it share each tile
// of partners, which keeps a large GPU busy on a small graph.

struct Params {
    count: u32,
    first_partner: u32,
    end_partner: u32,
}

const TILE = 512u;
const SLICE = TILE / 8u;

var<uniform> params: Params;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> radius: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

var<workgroup> tile: array<vec4f, TILE>;
var<workgroup> tile_radii: array<f32, TILE>;

fn load_tile(first: u32, lane: u32) {
    workgroupBarrier();
    for (var part = 0u; part < TILE / 256u; part++) {
        let place = part * 256u + lane;
        let partner = min(first + place, params.count - 1u);
        tile[place] = body_of(position[partner], select(0.0, mass[partner], first + place < params.end_partner));
        if OVERLAP { tile_radii[place] = radius[partner]; }
    }
    workgroupBarrier();
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let slot = group * 32u + lane % 32u;
    let own = position[min(slot, params.count - 1u)];
    var own_radius = 0.0;
    if OVERLAP { own_radius = radius[min(slot, params.count - 1u)]; }
    let slice = lane / 32u * SLICE;

    var field = Vec();
    var falloffs = 0.0;
    for (var first = params.first_partner; first < params.end_partner; first += TILE) {
        load_tile(first, lane);
        if first + slice >= params.end_partner { continue; }
        var sum = Vec();
        var nearest = 1.0;
        for (var step = 0u; step < SLICE; step++) {
            let body = tile[slice + step];
            let d = own - body_position(body);
            let d2 = dot(d, d);
            var contact = 0.0;
            if OVERLAP { contact = own_radius + tile_radii[slice + step]; }
            let factor = body_mass(body) * disc_falloff(d2, contact);
            sum += d * factor;
            if SOFT { falloffs += factor; }
            nearest = min(nearest, d2);
        }
        // Coincident partners are rare, so they are looked for outside the hot loop.
        if nearest == 0.0 {
            for (var place = slice; place < slice + SLICE; place++) {
                let body = tile[place];
                if all(body_position(body) == own) && first + place != slot {
                    sum += body_mass(body) * kick(slot, first + place);
                }
            }
        }
        field += sum;
    }

    workgroupBarrier();
    tile[lane] = body_of(field, falloffs);
    workgroupBarrier();
    if lane < 32u && slot < params.count {
        var total = tile[lane];
        for (var other = 1u; other < 8u; other++) { total += tile[32u * other + lane]; }
        force[slot] += law.push_strength * mass[slot] * body_position(total);
        if SOFT { stiffness[slot] += push_stiffness(mass[slot], body_mass(total)); }
    }
}
