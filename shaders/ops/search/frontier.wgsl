// Two queues of nodes: a wave reads one and pushes to the other. Their order differs from run to run.

const SELECT = 0u; // calls `consider(node)` for every node
const ADVANCE = 1u; // visits the rows of the queued nodes
const PULL = 2u; // visits the wanted rows of the reverse graph
const OVER = 3u;

struct Wave {
    mode: u32,
    // These five are the algorithm's own, and start at 0.
    stage: u32,
    level: u32,
    memory: u32,
    work: u32,
    scale: u32,
    index: u32,
    short_rows: u32,
    pieces: u32,
}

// What a wave has pushed, and the least key that it has noted.
struct Found {
    any: bool,
    arcs: u32,
    least: u32,
}

struct Queues {
    short_rows: atomic<u32>,
    pieces: atomic<u32>,
    arcs: atomic<u32>,
    inverted_least: atomic<u32>,
    items: array<u32>, // for each queue, the nodes with short rows and then the pieces of the long ones
}

struct QueueSizes {
    node_count: u32,
    queue_words: u32,
}

var<uniform> wave: Wave;
var<uniform> queue_sizes: QueueSizes;
var<storage> queued_offsets: array<u32>;
var<storage, read_write> queues: Queues;

// A workgroup collects its pushes, so that few atomics meet at the queue's counters.
const STAGED = 2048u;
var<workgroup> staged: array<u32, STAGED>;
var<workgroup> staged_count: atomic<u32>;
var<workgroup> staged_arcs: atomic<u32>;
var<workgroup> staged_least: atomic<u32>;
var<workgroup> staged_start: u32;
var<private> pushed_arcs: u32;
var<private> noted_least: u32;

fn queue_start(index: u32) -> u32 {
    return (index & 1u) * queue_sizes.queue_words;
}

// A wave may push a node once.
fn push(node: u32) {
    let first = queued_offsets[node];
    let degree = queued_offsets[node + 1u] - first;
    let start = queue_start(wave.index + 1u);
    pushed_arcs += degree;
    if degree > SHORT {
        let count = (degree - 1u) / PIECE + 1u;
        let place = start + queue_sizes.node_count + 2u * atomicAdd(&queues.pieces, count);
        for (var piece = 0u; piece < count; piece++) {
            queues.items[place + 2u * piece] = node;
            queues.items[place + 2u * piece + 1u] = first + piece * PIECE;
        }
        return;
    }
    let place = atomicAdd(&staged_count, 1u);
    if place < STAGED { staged[place] = node; } else { queues.items[start + atomicAdd(&queues.short_rows, 1u)] = node; }
}

fn note(key: u32) {
    noted_least = min(noted_least, key);
}

fn begin_pushing(lane: u32) {
    noted_least = NONE;
    if lane == 0u {
        atomicStore(&staged_count, 0u);
        atomicStore(&staged_arcs, 0u);
        atomicStore(&staged_least, NONE);
    }
    workgroupBarrier();
}

fn end_pushing(lane: u32) {
    if pushed_arcs > 0u { atomicAdd(&staged_arcs, pushed_arcs); }
    if noted_least != NONE { atomicMin(&staged_least, noted_least); }
    workgroupBarrier();
    let count = min(atomicLoad(&staged_count), STAGED);
    if lane == 0u {
        let arcs = atomicLoad(&staged_arcs);
        let least = atomicLoad(&staged_least);
        if arcs > 0u { atomicAdd(&queues.arcs, arcs); }
        if least != NONE { atomicMax(&queues.inverted_least, ~least); }
        if count > 0u { staged_start = queue_start(wave.index + 1u) + atomicAdd(&queues.short_rows, count); }
    }
    workgroupBarrier();
    for (var place = lane; place < count; place += 256u) { queues.items[staged_start + place] = staged[place]; }
}

// For a search by rising keys: it advances until the queue is empty, and then selects with the least key that was noted
// as its `level`. Meanwhile `stage` holds the inverse of that key.
fn advance_or_rise(ended: Wave, found: Found) -> Wave {
    var next = ended;
    let least = min(~ended.stage, found.least);
    next.stage = ~least;
    next.mode = select(OVER, ADVANCE, found.any);
    if !found.any && least != NONE {
        next.mode = SELECT;
        next.stage = 0u;
        next.level = least;
    }
    return next;
}
