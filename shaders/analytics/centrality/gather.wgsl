// The entry point of one level. Each slot gathers from its node's neighbours in a fixed order, and a hub's row is cut
// into slices. The kernel declares its `STAGE`, the type `Gathered`, and these:
//
//   open(slot)                                the sources, as four bits, that may change in this level
//   nothing(), merge(a, b)
//   gather(sum, open, changed, arc, slot)     with a neighbour's slot, and what the last level changed there
//   settle(slot, open, sum)                   returns the sources that changed

// A window has whole rows.
struct Span {
    first_arc: u32,
    end_arc: u32,
    last_start: u32, // the last offset at which one of its rows can start
    runs: u32, // of 32 nodes, for each workgroup
}

var<uniform> span: Span;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<u32>; // an f32 for each arc, or if `DOUBLE` two words
var<storage> order: array<u32>;

var<workgroup> slices: array<Gathered, 256>;
var<workgroup> due_nodes: array<u32, 32u * MOST_RUNS>;
var<workgroup> due_count: atomic<u32>;

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1u, 2u, 4u, 8u));
}

fn flags_of(bits: u32) -> vec4<bool> {
    return (vec4u(bits) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
}

// What the last level changed in a slot, in the lowest four bits.
fn changes_at(node: u32, part: u32) -> u32 {
    return atomicLoad(&marks.bits[mark_of(wave.parity, node)]) >> (4u * part);
}

fn along(near: Doubles, arc: u32) -> Doubles {
    if DOUBLE { return plus(near, Doubles(vec4u(weights[2u * arc]), vec4u(weights[2u * arc + 1u]))); }
    return doubles_of(singles_of(near) + round(bitcast<f32>(weights[arc]) * shape.units));
}

fn mark(node: u32, part: u32, bits: u32) {
    let word = mark_of(1u - wave.parity, node);
    let flipped = ((atomicLoad(&marks.bits[word]) >> (4u * part)) & 15u) ^ bits;
    if flipped != 0u { atomicXor(&marks.bits[word], flipped << (4u * part)); }
    if bits != 0u && marks.any == 0u { marks.any = 1u; }
}

fn node_at(place: u32) -> u32 {
    if ORDERED { return order[place]; } else { return place; }
}

fn is_in_window(node: u32) -> bool {
    if WINDOWED { return offsets[node] >= span.first_arc && offsets[node] <= span.last_start; }
    return true;
}

fn is_due(node: u32) -> bool {
    return !SELECTED || wave.level == 0u || atomicLoad(&marks.bits[mark_of(DUE, node)]) != 0u;
}

// Takes every `stride`th arc of the row, from its arc `first` on.
fn gather_row(node: u32, part: u32, sources: u32, first: u32, stride: u32) -> Gathered {
    var sum = nothing();
    var arc = offsets[node] + first - span.first_arc;
    let end = offsets[node + 1u] - span.first_arc;
    // Level 0 only marks the sources.
    if sources == 0u || wave.level == 0u || arc >= end { return sum; }
    // The next neighbour's changes are on their way while this one's values are.
    var next = neighbors[arc];
    var next_changes = changes_at(next, part);
    for (; arc < end; arc += stride) {
        let other = next;
        let changes = next_changes;
        next = neighbors[min(arc + stride, end - 1u)];
        next_changes = changes_at(next, part);
        sum = gather(sum, sources, changes & sources, arc, slot_of(other, part));
    }
    return sum;
}

// Lists the due nodes among the workgroup's, in no order. The runs of the workgroups take turns, since degrees fall.
fn list_due_nodes(group: u32, lane: u32) {
    for (var index = lane; index < 32u * span.runs; index += 256u) {
        let place = shape.hub_count + 32u * (index / 32u * (launch.groups - shape.hub_count) + group) + index % 32u;
        if place >= shape.node_count { break; }
        let node = node_at(place);
        if is_due(node) && is_in_window(node) { due_nodes[atomicAdd(&due_count, 1u)] = node; }
    }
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
    if lane == 0u {
        due_nodes[0] = node_at(min(group, shape.node_count - 1u));
        atomicStore(&due_count, u32(is_hub && is_due(due_nodes[0]) && is_in_window(due_nodes[0])));
    }
    workgroupBarrier();
    if !is_hub { list_due_nodes(group - shape.hub_count, lane); }
    workgroupBarrier();
    let count = atomicLoad(&due_count);

    // A hub's workgroup takes one turn, in which all seats have the hub.
    var index = select(seat, 0u, is_hub);
    for (var turn = 0u; turn < select(32u * span.runs, 1u, is_hub); turn += seats) {
        let node = due_nodes[min(index, 32u * MOST_RUNS - 1u)];
        let slot = slot_of(node, part);
        var sources = 0u;
        var sum = nothing();
        if index < count {
            sources = open(slot);
            sum = gather_row(node, part, sources, select(0u, seat, is_hub), select(1u, seats, is_hub));
        }
        if is_hub {
            slices[lane] = sum;
            workgroupBarrier();
            if seat == 0u && index < count {
                for (var slice = lane + parts; slice < 256u; slice += parts) { sum = merge(sum, slices[slice]); }
            }
        }
        if index < count && (seat == 0u || !is_hub) {
            mark(node, part, settle(slot, sources, sum));
            if SELECTED && part == 0u { atomicStore(&marks.bits[mark_of(DUE, node)], 0u); }
        }
        index += seats;
    }
    if loops_were_cut() { marks.fault = FAULT_LOOP_CUT; }
}
