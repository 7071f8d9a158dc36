// Shortest paths, near nodes first. The nodes up to the key `wave.level` are relaxed until none improves. Then those
// above that key, which becomes `wave.memory`, and within one more `width` are selected. Selecting visits every node, so in
// a long search the width is doubled `wave.scale` times, until the `wave.work` between two selections is worth that.

struct Params {
    source: u32,
    width: f32, // 0 relaxes all nodes at once, as Bellman and Ford do
}

const LONG_SEARCH = 256u;

var<uniform> params: Params;
var<storage> weights: array<f32>;
var<storage, read_write> distances: array<atomic<u32>>;
var<storage, read_write> pushed_in: array<atomic<u32>>;

fn consider(node: u32) {
    if wave.index == 0u {
        atomicStore(&distances[node], select(NONE, key_of(0.0), node == params.source));
        if node == params.source { note(key_of(0.0)); }
        return;
    }
    let key = atomicLoad(&distances[node]);
    if key > wave.level { note(key); } else if key > wave.memory { push(node); }
}

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    let distance = float_of(atomicLoad(&distances[node]));
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        var length = 1.0;
        if WEIGHTED { length = weights[arc]; }
        let other = neighbors[arc];
        let key = key_of(distance + length);
        if key >= atomicLoad(&distances[other]) || key >= atomicMin(&distances[other], key) { continue; }
        if key > wave.level {
            note(key);
        } else if atomicExchange(&pushed_in[other], wave.index) != wave.index {
            push(other);
        }
    }
}

fn next_wave(ended: Wave, found: Found) -> Wave {
    var next = advance_or_rise(ended, found);
    next.work += min(found.arcs, ~next.work);
    if next.mode == SELECT {
        let is_narrow = next.index > LONG_SEARCH && next.work < queue_sizes.node_count / 64u;
        next.scale = min(next.scale + u32(is_narrow), 64u) - u32(next.scale > 0u && next.work > queue_sizes.node_count / 8u);
        next.work = 0u;
        next.memory = ended.level;
        let width = params.width * exp2(f32(next.scale));
        next.level = select(NONE - 1u, key_of(float_of(next.level) + width), width > 0.0);
    }
    return next;
}
