// One level of Brandes' method from four sources a slot. Both ways, a node sums the counts of the neighbours that lie
// on its shortest paths. On the way back, its count becomes (1 + dependency) / count, which the next level sums.
//
// With weights, a node's level is the most edges on one of its shortest paths. It sums anew whenever a predecessor
// has changed, so its last sum has only final terms.

struct Params {
    tie: u32, // lengths within so many last bits of the least count as equal
}

struct Gathered {
    count: Wide,
    changed: u32,
}

const TAKES_UNCHANGED = WEIGHTED;

var<uniform> params: Params;
var<private> own_stored: vec4f; // loaded early, so that the gather hides the wait
var<private> own_distances: Doubles;

fn is_own_stage() -> bool {
    return (COUNTS && wave.stage == COUNT) || (GOES_BACK && wave.stage == BACK);
}

fn goes_back() -> bool {
    return GOES_BACK && (!COUNTS || wave.stage == BACK);
}

fn open(slot: u32) -> u32 {
    if WEIGHTED { own_distances = distances_of(slot, 0u); }
    own_stored = stored_counts(slot);
    if goes_back() {
        // Only those at the level are then due.
        if is_selected() { return 15u; }
        return bits_of(levels_of(slot) == vec4u(wave.level));
    }
    if WEIGHTED { return bits_of(singles_of(own_distances) < vec4f(UNREACHED)); }
    return bits_of(levels_of(slot) == vec4u(NO_LEVEL));
}

fn nothing() -> Gathered {
    return Gathered();
}

fn merge(a: Gathered, b: Gathered) -> Gathered {
    return Gathered(add(a.count, b.count), a.changed | b.changed);
}

fn on_shortest_paths(near: Doubles, far: Doubles, arc: u32, sources: u32) -> u32 {
    let offer = along(near, arc);
    var limit = far;
    if DOUBLE {
        if (bits_of(is_equal(near, far) & is_equal(offer, far)) & sources) != 0u { marks.fault = FAULT_IMPRECISE; }
        limit = add_bits(far, Doubles(vec4u(), vec4u(params.tie)));
    }
    return bits_of(is_less(near, far) & !is_less(limit, offer)) & sources;
}

fn gather(sum: Gathered, sources: u32, changed: u32, arc: u32, other: u32) -> Gathered {
    var linked = changed;
    if WEIGHTED {
        if goes_back() {
            linked = on_shortest_paths(own_distances, distances_of(other, 0u), arc, sources);
        } else {
            linked = on_shortest_paths(distances_of(other, 0u), own_distances, arc, sources);
        }
        if linked == 0u { return sum; }
    }
    let stored = select(vec4f(), stored_counts(other), flags_of(linked));
    return merge(sum, Gathered(counts_of(other, stored), changed & linked));
}

fn settle(slot: u32, sources: u32, sum: Gathered) -> u32 {
    if wave.level == 0u { return bits_of(levels_of(slot) == vec4u()); }
    let changed = select(sum.changed, sources, goes_back());
    if changed == 0u { return 0u; }
    let own = counts_of(slot, own_stored);
    var count = sum.count;
    if goes_back() {
        let dependency = own.mantissa * count.mantissa * power_of_two(own.exponent + count.exponent);
        tally(slot, doubles_of(vec4f(sum_of(select(vec4f(), dependency, flags_of(changed))))), 0u);
        count = add(count, Wide(1.0 / max(own.mantissa, vec4f(1.0)), -own.exponent));
    } else {
        set_levels(slot, select(levels_of(slot), vec4u(wave.level), flags_of(changed)));
    }
    set_counts(slot, choose(own, count, changed));
    return changed;
}
