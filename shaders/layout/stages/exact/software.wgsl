// K3 for a software driver: a thread takes 32 nodes, so each load of a partner serves them all.

const HELD = 32u;
// The partners that are applied together, in a loop that the driver unrolls.
const AT_ONCE = 16u;

var<private> held: array<Held, HELD>;
var<private> sums: array<vec4f, HELD>;
var<private> partners: array<vec4f, AT_ONCE>;
var<private> partner_radii: array<f32, AT_ONCE>;

// The field and the falloffs of the partners from `first` on, packed as a body.
fn push_on(slot: u32, own: Held, first: u32) -> vec4f {
    var field = Vec();
    var falloffs = 0.0;
    var coincident = 0u;
    for (var place = 0u; place < AT_ONCE; place++) {
        let d = own.position - body_position(partners[place]);
        let d2 = dot(d, d);
        let factor = felt_mass(partners[place], own) * disc_falloff(d2, own.radius + partner_radii[place]);
        field += d * factor;
        if SOFT { falloffs += factor; }
        coincident |= select(0u, 1u << place, d2 == 0.0);
    }
    for (; coincident != 0u; coincident &= coincident - 1u) {
        let place = firstTrailingBit(coincident);
        if all(body_position(partners[place]) == own.position) && first + place != slot {
            field += felt_mass(partners[place], own) * kick(slot, first + place);
        }
    }
    return body_of(field, falloffs);
}

@compute @workgroup_size(8)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let first_slot = (8u * group + lane) * HELD;
    if idle(group) || first_slot >= params.count { return; }
    let count = min(HELD, params.count - first_slot);
    for (var own = 0u; own < count; own++) { held[own] = hold(first_slot + own); }
    for (var first = params.first_partner; first < params.end_partner; first += AT_ONCE) {
        for (var place = 0u; place < AT_ONCE; place++) {
            partners[place] = partner_of(first + place);
            if OVERLAP { partner_radii[place] = radius[min(first + place, params.count - 1u)]; }
        }
        for (var own = 0u; own < count; own++) { sums[own] += push_on(first_slot + own, held[own], first); }
    }
    for (var own = 0u; own < count; own++) { add_push(first_slot + own, sums[own]); }
}
