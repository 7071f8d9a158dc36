// Sets up the next batch, after checking and adding up the weighted distances of the one before.

var<storage> places: array<u32>; // each node's place among the sources

fn add_up(slot: u32, is_own: vec4<bool>) {
    let found = distances_of(slot, 0u);
    let counts = (singles_of(found) < vec4f(UNREACHED)) & !is_own;
    if !DOUBLE && any(counts & (singles_of(found) >= vec4f(MOST_WHOLE))) { marks.fault = FAULT_IMPRECISE; }
    if BETWEENNESS { return; }
    var terms = found;
    if HARMONIC { terms = quotient(vec4f(1.0), found); }
    terms = select_doubles(Doubles(), terms, counts & (found.high != vec4u()));
    terms = plus(terms, Doubles(terms.high.zwxy, terms.low.zwxy));
    tally(slot, plus(terms, Doubles(terms.high.yxwz, terms.low.yxwz)), dot(vec4u(counts), vec4u(1u)));
}

fn start(slot: u32) {
    let place = places[slot >> shape.slot_bits] - wave.first_source;
    let four = 4u * (slot & ((1u << shape.slot_bits) - 1u)) + vec4u(0u, 1u, 2u, 3u);
    let is_source = four == vec4u(place);
    if WEIGHTED {
        if wave.first_source > 0u { add_up(slot, four == vec4u(place + shape.batch_size)); }
        let first = doubles_of(select(vec4f(UNREACHED), vec4f(), is_source));
        set_distances(slot, 0u, first);
        if DOUBLE { set_distances(slot, 1u, first); }
    } else if !BETWEENNESS {
        reached[2u * slot + wave.parity] = select(vec4u(), vec4u(1u << (place % 32u)), four == vec4u(place / 32u));
    }
    if BETWEENNESS {
        paths[slot] = bitcast<vec4u>(vec4f(is_source));
        set_levels(slot, select(vec4u(NO_LEVEL), vec4u(), is_source));
    }
}

// There is a thread for each node, which spares the many steps that start no batch.
fn each(index: u32) {
    if wave.stage != START { return; }
    for (var slot = index; slot < (shape.node_count << shape.slot_bits); slot += shape.node_count) { start(slot); }
}
