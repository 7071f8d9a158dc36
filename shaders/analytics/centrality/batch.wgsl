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
const DUE = 2u;
const DEEPEST = 3u;

// Path counts outgrow any float, so they are a mantissa and an exponent.
struct Wide {
    mantissa: vec4f,
    exponent: vec4i,
}

const NOTHING = Wide(vec4f(), vec4i(-0x20000000));

var<uniform> wave: Wave;
var<uniform> shape: Shape;
var<storage, read_write> marks: Marks;
var<storage, read_write> reached: array<vec4u>; // for each slot, both parities
var<storage, read_write> distances: array<vec4u>; // if `DOUBLE`, both words of each slot, for each parity
var<storage, read_write> paths: array<vec4u>; // both parts of each slot's counts, and then the levels of all slots
var<storage, read_write> totals: array<vec4u>; // the two words of a sum, a count, and the highest level that added

fn slot_of(node: u32, part: u32) -> u32 {
    return (node << shape.slot_bits) + part;
}

fn mark_of(kind: u32, node: u32) -> u32 {
    return kind * shape.node_count + node;
}

fn counts_of(slot: u32) -> Wide {
    return Wide(bitcast<vec4f>(paths[2u * slot]), bitcast<vec4i>(paths[2u * slot + 1u]));
}

fn set_counts(slot: u32, counts: Wide) {
    paths[2u * slot] = bitcast<vec4u>(counts.mantissa);
    paths[2u * slot + 1u] = bitcast<vec4u>(counts.exponent);
}

fn levels_of(slot: u32) -> vec4u {
    return paths[2u * (shape.node_count << shape.slot_bits) + slot];
}

fn set_levels(slot: u32, levels: vec4u) {
    paths[2u * (shape.node_count << shape.slot_bits) + slot] = levels;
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

fn sum_of(values: vec4f) -> f32 {
    return (values.x + values.y) + (values.z + values.w);
}
