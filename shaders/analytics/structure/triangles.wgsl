// Finds each triangle once, by merging the sorted rows of an arc's two ends. Each corner gains the number of ways
// that the opposite side points, which is 1 without weights. If `ONWARD`, only a corner gains whose own two
// sides lead away from it. One step takes every `steps`th node.

struct Params {
    steps: u32,
}

struct Tally {
    low: atomic<u32>,
    high: atomic<u32>,
}

var<uniform> params: Params;
var<storage> weights: array<u32>;
var<storage, read_write> tallies: array<Tally>;
var<storage, read_write> degrees: array<atomic<u32>>;

fn ways(arc: u32) -> u32 {
    if WEIGHTED { return countOneBits(weights[arc]); }
    return 1u;
}

// The lowest bit of `away` is set if both of the corner's own sides lead away from it.
fn worth(opposite: u32, away: u32) -> u32 {
    if ONWARD { return ways(opposite) * (away & 1u); }
    return ways(opposite);
}

// The lowest bit is set if the arc's edge points along it, and the next if it points back.
fn pointing(arc: u32) -> u32 {
    if ONWARD { return weights[arc]; }
    return 0u;
}

fn gain(node: u32, amount: u32) {
    if amount > 0u && atomicAdd(&tallies[node].low, amount) > ~amount { atomicAdd(&tallies[node].high, 1u); }
}

fn wanted(node: u32) -> bool {
    return node % params.steps == control.iteration;
}

fn visit(node: u32, arcs: Arcs) {
    let own_end = offsets[node + 1u];
    for (var arc = arcs.first; arc < arcs.end; arc += arcs.stride) {
        let other = neighbors[arc];
        let other_end = offsets[other + 1u];
        var at = vec2u(offsets[node], offsets[other]);
        var gains = vec2u();
        while at.x < own_end && at.y < other_end {
            let thirds = vec2u(neighbors[at.x], neighbors[at.y]);
            if thirds.x == thirds.y {
                let sides = vec3u(pointing(arc), pointing(at.x), pointing(at.y));
                gains += vec2u(worth(at.y, sides.x & sides.y), worth(at.x, (sides.x >> 1u) & sides.z));
                gain(thirds.x, worth(arc, (sides.y & sides.z) >> 1u));
            }
            at += vec2u(thirds <= thirds.yx);
        }
        gain(node, gains.x);
        gain(other, gains.y);
        if COUNTS_NEIGHBORS { atomicAdd(&degrees[other], 1u); }
    }
}
