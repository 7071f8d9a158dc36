// Peels off the nodes that have at most `wave.level` neighbours left. When there are none, the level rises.

var<storage, read_write> degrees: array<atomic<u32>>;
var<storage, read_write> cores: array<u32>;

fn peel(node: u32) {
    cores[node] = wave.level;
    push(node);
}

fn consider(node: u32) {
    if wave.index == 0u {
        cores[node] = NONE;
        atomicStore(&degrees[node], offsets[node + 1u] - offsets[node]);
    }
    if cores[node] != NONE { return; }
    let degree = atomicLoad(&degrees[node]);
    if degree <= wave.level { peel(node); } else { note(degree); }
}

fn wanted(node: u32) -> bool {
    return true;
}

fn visit(node: u32, arcs: Arcs) {
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = neighbors[arc];
        if atomicLoad(&degrees[other]) <= wave.level { continue; }
        let left = atomicSub(&degrees[other], 1u) - 1u;
        if left == wave.level { peel(other); } else if left > wave.level { note(left); }
    }
}

fn next_wave(ended: Wave, found: Found) -> Wave {
    return advance_or_rise(ended, found);
}
