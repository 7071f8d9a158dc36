// Shortest paths, near nodes first. The nodes up to the key `wave.level` are relaxed until none improves. Then those
// above that key, which becomes `wave.memory`, and within one more `width` are selected.

struct Params {
    source: u32,
    width: f32, // 0 relaxes all nodes at once, as Bellman and Ford do
}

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
    if next.mode == SELECT {
        next.memory = ended.level;
        next.level = select(NONE - 1u, key_of(float_of(next.level) + params.width), params.width > 0.0);
    }
    return next;
}
