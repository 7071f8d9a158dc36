// Breadth-first searches from a batch of sources, each in one bit. Waves take turns: one carries the bits along the
// arcs, and the next has each node add up its distances from the sources that arrived. Only the node's own thread adds
// to its sums, so their order is fixed. `wave.stage` is the batch's first source, and `wave.level` the hops.

struct Params {
    words: u32, // of 32 searches, for each node
    source_count: u32,
}

struct Place {
    point: vec3f,
    source: u32, // its number among the sources, or NONE
    sums: vec3f, // of distances, of those over hops, and of the squares of those
}

struct Bits {
    held: u32,
    arriving: atomic<u32>,
}

var<uniform> params: Params;
var<storage, read_write> places: array<Place>; // the nodes, and then the sources again
var<storage, read_write> searches: array<Bits>; // for each node and word, the searches that have reached it
var<storage, read_write> changes: array<Bits>; // for each node, the words that the last level changed

// Both of these return the words that changed.
fn begin_batch(node: u32) -> u32 {
    let search = places[node].source - wave.stage;
    for (var word = 0u; word < params.words; word++) {
        searches[node * params.words + word].held = select(0u, 1u << (search % 32u), word == search / 32u);
    }
    return select(0u, 1u << (search / 32u % 32u), search / 32u < params.words);
}

fn take_arrivals(node: u32) -> u32 {
    let changed = atomicLoad(&changes[node].arriving);
    if changed == 0u { return 0u; }
    atomicStore(&changes[node].arriving, 0u);
    let point = places[node].point;
    var sums = vec2f();
    for (var words = changed; words != 0u; words &= words - 1u) {
        let word = firstTrailingBit(words);
        let item = node * params.words + word;
        let arrived = atomicExchange(&searches[item].arriving, 0u);
        searches[item].held |= arrived;
        let first = queue_sizes.node_count + wave.stage + 32u * word;
        for (var bits = arrived; bits != 0u; bits &= bits - 1u) {
            let apart = places[first + firstTrailingBit(bits)].point - point;
            let squared = dot(apart, apart);
            sums += vec2f(sqrt(squared), squared);
        }
    }
    let hops = f32(wave.level);
    places[node].sums += sums.xxy / vec3f(1.0, hops, hops * hops);
    return changed;
}

fn consider(node: u32) {
    var changed: u32;
    if wave.level == 0u { changed = begin_batch(node); } else { changed = take_arrivals(node); }
    if changed == 0u { return; }
    changes[node].held = changed;
    push(node);
}

fn wanted(node: u32) -> bool {
    return true;
}

// A neighbour already holds the node's older searches, so those that it lacks are the new ones.
fn visit(node: u32, arcs: Arcs) {
    let changed = changes[node].held;
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = neighbors[arc];
        var reached = 0u;
        for (var words = changed; words != 0u; words &= words - 1u) {
            let word = firstTrailingBit(words);
            let lacking = searches[node * params.words + word].held & ~searches[other * params.words + word].held;
            if lacking != 0u {
                atomicOr(&searches[other * params.words + word].arriving, lacking);
                reached |= 1u << word;
            }
        }
        if reached != 0u { atomicOr(&changes[other].arriving, reached); }
    }
}

fn next_wave(ended: Wave, found: Found) -> Wave {
    var next = ended;
    if ended.mode == ADVANCE {
        next.mode = SELECT;
        next.level++;
    } else if found.any {
        next.mode = ADVANCE;
    } else {
        next.level = 0u;
        next.stage += 32u * params.words;
        next.mode = select(OVER, SELECT, next.stage < params.source_count);
    }
    return next;
}
