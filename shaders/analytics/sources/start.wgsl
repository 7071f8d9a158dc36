// Sets up the next batch, after adding up the weighted distances of the one before.

var<storage> places: array<u32>; // each node's place among the sources

fn add_up(slot: u32, is_own: vec4<bool>) {
    let distance = distances[slot];
    let counts = select(vec4f(), vec4f(1.0), (distance < vec4f(UNREACHED)) & !is_own);
    var terms = distance;
    if HARMONIC { terms = select(vec4f(), 1.0 / max(distance, vec4f(1e-30)), distance > vec4f()); }
    tally(slot, vec2f(sum_of(counts * terms), sum_of(counts)));
}

fn each(slot: u32) {
    if wave.stage != START { return; }
    let place = places[slot >> shape.slot_bits] - wave.first_source;
    let four = 4u * (slot & ((1u << shape.slot_bits) - 1u)) + vec4u(0u, 1u, 2u, 3u);
    let is_source = four == vec4u(place);
    if WEIGHTED {
        if !BETWEENNESS {
            if wave.first_source > 0u { add_up(slot, four == vec4u(place + shape.batch_size)); }
        }
        distances[slot] = select(vec4f(UNREACHED), vec4f(), is_source);
    } else if !BETWEENNESS {
        reached[2u * slot + wave.parity] = select(vec4u(), vec4u(1u << (place % 32u)), four == vec4u(place / 32u));
    }
    if BETWEENNESS {
        let count = Wide(select(vec4f(), vec4f(1.0), is_source), select(NOTHING.exponent, vec4i(), is_source));
        paths[slot] = Paths(count, select(vec4u(NO_LEVEL), vec4u(), is_source));
    }
}
