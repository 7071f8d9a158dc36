// The entry point of one level. Each slot gathers from its node's neighbours in a fixed order, and a hub's row is cut
// into slices. The kernel declares its `STAGE`, the type `Gathered`, and these:
//
//   open(slot)                                the sources, as four bits, that may change in this level
//   nothing(), merge(a, b)
//   gather(sum, open, changed, arc, slot)     with a neighbour's slot, and what the last level changed there
//   settle(slot, open, sum)                   returns the sources that changed

var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<u32>; // an f32 for each arc, or if `DOUBLE` two words
var<storage> order: array<u32>;

var<workgroup> slices: array<Gathered, 256>;

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1u, 2u, 4u, 8u));
}

fn flags_of(bits: u32) -> vec4<bool> {
    return (vec4u(bits) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
}

// What the last level changed in a slot, in the lowest four bits.
fn changes_at(node: u32, part: u32) -> u32 {
    return atomicLoad(&marks.bits[wave.parity * shape.node_count + node]) >> (4u * part);
}

fn along(near: Doubles, arc: u32) -> Doubles {
    if DOUBLE { return plus(near, Doubles(vec4u(weights[2u * arc]), vec4u(weights[2u * arc + 1u]))); }
    return doubles_of(singles_of(near) + round(bitcast<f32>(weights[arc]) * shape.units));
}

fn mark(node: u32, part: u32, bits: u32) {
    let word = (1u - wave.parity) * shape.node_count + node;
    let flipped = ((atomicLoad(&marks.bits[word]) >> (4u * part)) & 15u) ^ bits;
    if flipped != 0u { atomicXor(&marks.bits[word], flipped << (4u * part)); }
    if bits != 0u && marks.any == 0u { marks.any = 1u; }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) || wave.stage != STAGE { return; }
    let parts = 1u << shape.slot_bits;
    let seats = 256u >> shape.slot_bits;
    let part = lane & (parts - 1u);
    let seat = lane >> shape.slot_bits;
    let is_hub = group < shape.hub_count;
    var node = select(shape.hub_count + (group - shape.hub_count) * seats + seat, group, is_hub);
    let exists = node < shape.node_count;
    node = min(node, shape.node_count - 1u);
    if ORDERED { node = order[node]; }

    let slot = slot_of(node, part);
    let sources = select(0u, open(slot), exists);
    var sum = nothing();
    // Level 0 only marks the sources.
    if sources != 0u && wave.level > 0u {
        let end = offsets[node + 1u];
        for (var arc = offsets[node] + select(0u, seat, is_hub); arc < end; arc += select(1u, seats, is_hub)) {
            let other = neighbors[arc];
            sum = gather(sum, sources, changes_at(other, part) & sources, arc, slot_of(other, part));
        }
    }
    if is_hub {
        slices[lane] = sum;
        workgroupBarrier();
        if seat == 0u {
            for (var slice = lane + parts; slice < 256u; slice += parts) { sum = merge(sum, slices[slice]); }
        }
    }
    if exists && (seat == 0u || !is_hub) { mark(node, part, settle(slot, sources, sum)); }
    if loops_were_cut() { marks.fault = FAULT_LOOP_CUT; }
}
