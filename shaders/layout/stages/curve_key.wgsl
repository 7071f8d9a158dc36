// G1 of the tree: each node's place along a Hilbert curve, which unlike a Morton curve never jumps, so any run of
// consecutive nodes is compact. For renumbering, it works BY_NODE and puts the degree tier in front.

struct Params {
    count: u32,
}

const BITS = 32u / DIM;

var<uniform> params: Params;
var<uniform> state: State;
var<storage> position: array<Vec>;
var<storage> published: array<f32>;
var<storage> offsets: array<u32>;
var<storage> slots: array<u32>; // those that get a key, if only some are CHOSEN
var<storage, read_write> keys: array<u32>;

// From -1 to 1. Nodes outside the frame are drawn in logarithmically, and take at most half of each axis.
fn framed(own: Vec) -> Vec {
    let offset = (own - narrow(state.frame_centre)) / state.frame_half;
    if state.frame_reach <= 1.0 { return offset; }
    let out = max(largest(abs(offset)), 1.0);
    let tail = log(state.frame_reach);
    return offset * ((1.0 + log(out) / max(tail, 1.0)) / (out * (1.0 + min(tail, 1.0))));
}

// Skilling's method: undo each level's reflection or exchange of axes, interleave the bits, and decode the Gray code.
fn hilbert(cell: vec3u) -> u32 {
    var axes = array(cell.x, cell.y, cell.z);
    var gray = 0u;
    for (var level = 0u; level < BITS; level++) {
        let bit = 1u << (BITS - 1u - level);
        let lower = bit - 1u;
        for (var axis = 0u; axis < DIM; axis++) {
            let upper_half = (axes[axis] & bit) != 0u;
            gray = (gray << 1u) | u32(upper_half);
            let exchanged = select((axes[0] ^ axes[axis]) & lower, 0u, upper_half);
            axes[axis] ^= exchanged;
            axes[0] ^= select(exchanged, lower, upper_half);
        }
    }
    for (var step = 0u; step < 5u; step++) { gray ^= gray >> (1u << step); }
    return gray << (32u - DIM * BITS);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = group * 256u + lane;
    if idle(group) || index >= params.count { return; }
    var own = Vec();
    if BY_NODE {
        let first = index * DIM;
        own = narrow(vec3f(published[first], published[first + 1u], published[first + DIM - 1u]));
    } else if CHOSEN {
        own = position[slots[index]];
    } else {
        own = position[index];
    }
    let side = f32(1u << BITS);
    var key = hilbert(vec3u(widen(clamp((framed(own) + 1.0) * (0.5 * side), Vec(), Vec(side - 1.0)))));
    if BY_NODE {
        let degree = offsets[index + 1u] - offsets[index];
        let tier = u32(degree < HUGE_DEGREE) + u32(degree < LARGE_DEGREE) + u32(degree < MEDIUM_DEGREE);
        key = (tier << 30u) | (key >> 2u);
    }
    keys[index] = key;
}
