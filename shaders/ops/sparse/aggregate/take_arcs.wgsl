// Moves the keys and sums that belong in one window out of the tables.

struct Params {
    first_arc: u32,
    end_arc: u32,
}

var<uniform> params: Params;
var<storage> places: array<u32>;
var<storage> numbers: array<u32>;
var<storage, read_write> slots: array<vec4u>;
var<storage, read_write> neighbors: array<u32>;
var<storage, read_write> weights: array<u32>;

fn take(slot: vec2u, arc: u32) {
    if slot.x != 0u && arc >= params.first_arc && arc < params.end_arc {
        neighbors[arc - params.first_arc] = numbers[slot.x - 1u];
        weights[arc - params.first_arc] = slot.y;
    }
}

fn each(chunk: u32) {
    let first = places[chunk + 1u];
    let end = places[chunk + 2u];
    if first == end || end <= params.first_arc || first >= params.end_arc { return; }
    var arc = first;
    for (var index = 2u * chunk; index < 2u * chunk + 2u; index++) {
        let pair = slots[index];
        let second = arc + u32(pair.x != 0u);
        take(pair.xy, arc);
        take(pair.zw, second);
        arc = second + u32(pair.z != 0u);
        // A chunk that reaches into the next window is read once more.
        if end <= params.end_arc { slots[index] = vec4u(0u); }
    }
}
