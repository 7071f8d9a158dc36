// Adds the push of its own component to each member from the first on.

struct Params {
    first_member: u32,
}

var<uniform> params: Params;
var<storage> members: array<u32>;
var<storage> labels: array<u32>;
var<storage> starts: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> position: array<Vec>;

fn each(index: u32) {
    let member = members[params.first_member + index];
    let component = labels[member];
    let slot = slot_of[member];
    let own = position[slot];
    let end = starts[component + 1u];
    var field = Vec();
    var falloffs = 0.0;
    for (var place = starts[component]; place < end; place++) {
        let other = slot_of[members[place]];
        let d = own - position[other];
        let weight = mass[other];
        let factor = weight * disc_falloff(dot(d, d), 0.0);
        field += d * factor;
        falloffs += factor;
        if other != slot && all(d == Vec()) { field += weight * kick(slot, other); }
    }
    add_push(slot, body_of(field, falloffs));
}
