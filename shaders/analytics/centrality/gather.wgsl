// The entry point of one level. Each slot gathers from its node's neighbours in a fixed order, and a hub's row is cut
// into slices. The kernel declares the type `Gathered`, and these:
//
//   TAKES_UNCHANGED                           whether it gathers from neighbours that the last level left alone
//   is_own_stage()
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
// For each due node, from the high bits down: its first task, its index in the workgroup, and a bit for each due slot.
var<workgroup> due_nodes: array<u32, 32u * MOST_RUNS>;
// The number of tasks, which are slots, and in the low half that of nodes.
var<workgroup> due_counts: atomic<u32>;
var<workgroup> counted: u32;

const TASK_SHIFT = 18u;
const_assert MOST_RUNS <= 32u;

// What the last level changed in a slot, in the lowest four bits.
fn changes_at(node: u32, part: u32) -> u32 {
    return atomicLoad(&marks.bits[mark_of(wave.parity, node)]) >> (4u * part);
}

fn along(near: Doubles, arc: u32) -> Doubles {
    if DOUBLE { return plus(near, Doubles(vec4u(weights[2u * arc]), vec4u(weights[2u * arc + 1u]))); }
    return doubles_of(singles_of(near) + round(bitcast<f32>(weights[arc]) * shape.units));
}

fn is_selected() -> bool {
    return SELECTED && wave.level > 0u;
}

fn mark(node: u32, part: u32, bits: u32) {
    let word = mark_of(1u - wave.parity, node);
    var flipped = bits;
    if !is_selected() { flipped ^= (atomicLoad(&marks.bits[word]) >> (4u * part)) & 15u; }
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

// Four bits for each slot.
fn due_at(node: u32) -> u32 {
    if !is_in_window(node) { return 0u; }
    if is_selected() { return atomicLoad(&marks.bits[mark_of(DUE, node)]); }
    return 0xffffffffu >> (32u - (4u << shape.slot_bits));
}

// Clears what is due in a slot, and returns it.
fn take_due(node: u32, part: u32) -> u32 {
    if !is_selected() { return 15u; }
    return atomicAnd(&marks.bits[mark_of(DUE, node)], ~(15u << (4u * part))) >> (4u * part);
}

// Takes every `stride`th arc of the row, from its arc `first` on.
fn gather_row(node: u32, part: u32, sources: u32, first: u32, stride: u32) -> Gathered {
    var sum = nothing();
    var arc = offsets[node] + first - span.first_arc;
    let end = offsets[node + 1u] - span.first_arc;
    // Level 0 only marks the sources.
    if sources == 0u || wave.level == 0u || arc >= end { return sum; }
    // The changes of eight neighbours are loaded together, with four bits for each.
    for (; arc < end; arc += 8u * stride) {
        var changes = 0u;
        var wanted = 0u;
        for (var index = 0u; index < 8u; index++) {
            let at = arc + index * stride;
            let changed = changes_at(neighbors[min(at, end - 1u)], part) & sources;
            changes |= changed << (4u * index);
            wanted |= u32((at < end) & (TAKES_UNCHANGED | (changed != 0u))) << index;
        }
        for (; wanted != 0u; wanted &= wanted - 1u) {
            let index = firstTrailingBit(wanted);
            let at = arc + index * stride;
            sum = gather(sum, sources, (changes >> (4u * index)) & 15u, at, slot_of(neighbors[at], part));
        }
    }
    return sum;
}

// The runs of the workgroups take turns, since degrees fall.
fn place_in(group: u32, index: u32) -> u32 {
    return shape.hub_count + 32u * (index / 32u * (launch.groups - shape.hub_count) + group) + index % 32u;
}

// Lists the due nodes among the workgroup's, in no order.
fn list_due_nodes(group: u32, lane: u32) {
    // A thread has up to four nodes, whose marks are loaded together.
    var dues = vec4u();
    for (var round = 0u; round < 4u; round++) {
        let index = lane + 256u * round;
        let place = place_in(group, index);
        let due = due_at(node_at(min(place, shape.node_count - 1u)));
        dues = vec4u(dues.yzw, select(0u, due, (index < 32u * span.runs) & (place < shape.node_count)));
    }
    for (var index = lane; any(dues != vec4u()); index += 256u) {
        let due = dues.x;
        dues = vec4u(dues.yzw, 0u);
        if due == 0u { continue; }
        var slots = 0u;
        for (var part = 0u; part < 8u; part++) { slots |= min((due >> (4u * part)) & 15u, 1u) << part; }
        let before = atomicAdd(&due_counts, (countOneBits(slots) << TASK_SHIFT) + 1u);
        due_nodes[before & 0xffffu] = ((before >> TASK_SHIFT) << TASK_SHIFT) | (index << 8u) | slots;
    }
}

// The index of a task's node in the workgroup, and which of its slots it is.
fn find_task(task: u32, nodes: u32) -> vec2u {
    var first = 0u;
    for (var step = 1u << firstLeadingBit(nodes); step > 0u; step /= 2u) {
        if first + step < nodes && (due_nodes[first + step] >> TASK_SHIFT) <= task { first += step; }
    }
    let entry = due_nodes[first];
    var slots = entry & 255u;
    for (var earlier = entry >> TASK_SHIFT; earlier < task; earlier++) { slots &= slots - 1u; }
    return vec2u((entry >> 8u) & 1023u, firstTrailingBit(slots));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) | !is_own_stage() { return; }
    let parts = 1u << shape.slot_bits;
    let is_hub = group < shape.hub_count;
    let hub = node_at(min(group, shape.node_count - 1u));
    if lane == 0u { atomicStore(&due_counts, 0u); }
    workgroupBarrier();
    var hub_sources = 0u;
    if is_hub {
        hub_sources = (due_at(hub) >> (4u * (lane & (parts - 1u)))) & 15u;
    } else {
        list_due_nodes(group - shape.hub_count, lane);
    }
    workgroupBarrier();
    if lane == 0u { counted = atomicLoad(&due_counts); }
    let counts = workgroupUniformLoad(&counted);

    // A hub's workgroup takes one turn, in which each thread has a slice of the row for one of the slots.
    for (var first = 0u; first < select((counts >> TASK_SHIFT), 1u, is_hub); first += 256u) {
        var node = hub;
        var part = lane & (parts - 1u);
        var due = hub_sources;
        if first + lane < (counts >> TASK_SHIFT) {
            let task = find_task(first + lane, counts & 0xffffu);
            node = node_at(place_in(group - shape.hub_count, task.x));
            part = task.y;
            due = take_due(node, part) & 15u;
        }
        let slot = slot_of(node, part);
        var sources = 0u;
        var sum = nothing();
        if due != 0u {
            sources = open(slot) & due;
            let slice = select(vec2u(0u, 1u), vec2u(lane, 256u) >> vec2u(shape.slot_bits), is_hub);
            sum = gather_row(node, part, sources, slice.x, slice.y);
        }
        if is_hub {
            slices[lane] = sum;
            workgroupBarrier();
            due = select(0u, due, lane < parts);
            if due != 0u {
                take_due(node, part);
                for (var slice = lane + parts; slice < 256u; slice += parts) { sum = merge(sum, slices[slice]); }
            }
        }
        if due != 0u { mark(node, part, settle(slot, sources, sum)); }
    }
    if loops_were_cut() { marks.fault = FAULT_LOOP_CUT; }
}
