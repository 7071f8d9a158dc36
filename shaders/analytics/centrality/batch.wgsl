// Searches from a batch of sources at once. A node has a few slots, each with the values of some of the sources and
// with a thread of its own. A batch goes through stages, and a stage through levels.

const START = 0u;
const REACH = 1u; // hops, with a bit for each source
const RELAX = 2u; // weighted distances
const COUNT = 3u; // the number of shortest paths
const BACK = 4u; // how much each source depends on a node
const OVER = 5u;

const FAULT_IMPRECISE = 3u; // the distances need more bits than they have
const NO_LEVEL = 0xffffffffu;

struct Wave {
    stage: u32,
    level: u32,
    first_source: u32,
    parity: u32,
    fault: u32,
}

struct Shape {
    node_count: u32,
    slot_bits: u32, // log2 of the slots of a node
    hub_count: u32,
    source_count: u32,
    batch_size: u32,
    units: f32, // how many a length of 1 has
}

struct Marks {
    any: u32,
    fault: u32,
    bits: array<atomic<u32>>,
}

// A node has these marks, after one for each parity with four bits a slot: what the last level changed.
const DUE = 2u; // with the same bits: what this level may change
const DEEPEST = 3u;

var<uniform> wave: Wave;
var<uniform> shape: Shape;
var<storage, read_write> marks: Marks;
var<storage, read_write> reached: array<vec4u>; // for each slot, both parities
var<storage, read_write> distances: array<vec4u>; // if `DOUBLE`, both words of each slot, for each parity
var<storage, read_write> paths: array<vec4u>; // for all slots their counts, then their levels, then exponents
var<storage, read_write> totals: array<vec4u>; // the two words of a sum, a count, and the highest level that added

fn slot_of(node: u32, part: u32) -> u32 {
    return (node << shape.slot_bits) + part;
}

fn mark_of(kind: u32, node: u32) -> u32 {
    return kind * shape.node_count + node;
}

fn levels_of(slot: u32) -> vec4u {
    return paths[(shape.node_count << shape.slot_bits) + slot];
}

fn set_levels(slot: u32, levels: vec4u) {
    paths[(shape.node_count << shape.slot_bits) + slot] = levels;
}

fn place_of_doubles(slot: u32, parity: u32) -> u32 {
    return 2u * (slot + parity * (shape.node_count << shape.slot_bits));
}

// Once they are final, both parities have the same.
fn distances_of(slot: u32, parity: u32) -> Doubles {
    if DOUBLE {
        let place = place_of_doubles(slot, parity);
        return Doubles(distances[place], distances[place + 1u]);
    }
    return Doubles(distances[slot], vec4u());
}

fn set_distances(slot: u32, parity: u32, values: Doubles) {
    if DOUBLE {
        let place = place_of_doubles(slot, parity);
        distances[place] = values.high;
        distances[place + 1u] = values.low;
    } else {
        distances[slot] = values.high;
    }
}

fn sum_in(total: vec4u) -> Doubles {
    return Doubles(total.xxxx, total.yyyy);
}

// Adds the first of `terms` to the slot's sum.
fn tally(slot: u32, terms: Doubles, count: u32) {
    let total = totals[slot];
    let sum = plus(sum_in(total), terms);
    totals[slot] = vec4u(sum.high.x, sum.low.x, total.z + count, max(total.w, wave.level));
}

// `counts` up to 128 over `lengths` that are not 0, to 35 bits: a short quotient, and what its remainder gives.
fn quotient(counts: vec4f, lengths: Doubles) -> Doubles {
    let divisor = (((lengths.high & vec4u(0x7fffffu)) | vec4u(0x800000u)) << vec4u(6u)) | (lengths.low >> vec4u(26u));
    let fraction = vec4f(lengths.low & vec4u(0x3ffffffu)) / 67108864.0;
    let whole = vec4u(35184372088832.0 / vec4f(divisor)) - 1u; // of 2^45, whose low word is 0
    let rest = (vec4f(0u - whole * divisor) - vec4f(whole) * fraction) / vec4f(divisor);
    let factor = counts * bitcast<vec4f>((238u - (lengths.high >> vec4u(23u))) << vec4u(23u));
    return plus(doubles_of(factor * vec4f(whole)), doubles_of(factor * rest));
}

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1u, 2u, 4u, 8u));
}

fn flags_of(bits: u32) -> vec4<bool> {
    return (vec4u(bits) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
}

fn sum_of(values: vec4f) -> f32 {
    return (values.x + values.y) + (values.z + values.w);
}
