// Takes the scores that beat a list's worst from a tile's registers to that list.
//
// Any thread may add to a row's queue. The lists are only visited once a queue is full, and then by all threads at once,
// each for its own row.

var<workgroup> column_rows: array<u32, TILE_COLUMNS>;
var<workgroup> worst_scores: array<f32, TILE_ROWS>;
var<workgroup> worst_rows: array<u32, TILE_ROWS>;
var<workgroup> queues: array<Entry, QUEUE * TILE_ROWS>;
var<workgroup> queued: array<atomic<u32>, TILE_ROWS>;
var<workgroup> overflows: atomic<u32>;
var<workgroup> overflows_seen: u32;

fn bits_of(flags: vec4<bool>) -> u32 {
    let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), flags);
    return bits.x | bits.y | bits.z | bits.w;
}

fn least_of(left: vec4f, right: vec4f) -> f32 {
    let four = min(left, right);
    return min(min(four.x, four.y), min(four.z, four.w));
}

// A bit for each row of this thread's quad `down` that may have something to offer.
fn promising_rows(place: vec2u, down: u32) -> u32 {
    let a = sums[down][0];
    let b = sums[down][1];
    let least = vec4f(least_of(a[0], b[0]), least_of(a[1], b[1]), least_of(a[2], b[2]), least_of(a[3], b[3]));
    let at = 4u * (place.x + down * THREADS_DOWN) + FOUR;
    let worst = vec4f(worst_scores[at.x], worst_scores[at.y], worst_scores[at.z], worst_scores[at.w]);
    return bits_of(least <= worst) << (4u * down);
}

// An index that is not constant would take the sums out of the registers.
fn line_of(block: mat4x4f, row: u32) -> vec4f {
    return select(select(block[0], block[1], row == 1u), select(block[2], block[3], row == 3u), row >= 2u);
}

// Queues what the rows in `wanted` have, and returns those that found their queue full. `offered` has a bit for each sum.
fn offer(place: vec2u, wanted: u32, offered: ptr<function, vec4u>) -> u32 {
    var waiting = 0u;
    for (var rest = wanted; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let down = index / 4u;
        let row = 4u * (place.x + down * THREADS_DOWN) + index % 4u;
        let left = line_of(sums_of(down, 0u), index % 4u);
        let right = line_of(sums_of(down, 1u), index % 4u);
        let worst = Entry(worst_scores[row], worst_rows[row]);
        let shift = 8u * (index % 4u);
        let passing = bits_of(left <= vec4(worst.score)) | (bits_of(right <= vec4(worst.score)) << 4u);
        var columns = passing & ~((*offered)[down] >> shift);
        for (; columns != 0u; columns &= columns - 1u) {
            let column = firstTrailingBit(columns);
            let member = column_rows[4u * (place.y + column / 4u * THREADS_ACROSS) + column % 4u];
            let entry = Entry(select(left, right, column >= 4u)[column % 4u], member);
            if member == NO_ROW || !precedes(entry, worst) { continue; }
            let slot = atomicAdd(&queued[row], 1u);
            if slot >= QUEUE { break; }
            queues[slot * TILE_ROWS + row] = entry;
        }
        *offered |= select(vec4u(), vec4u((passing & ~columns) << shift), FOUR == vec4(down));
        waiting |= u32(columns != 0u) << index;
    }
    return waiting;
}

fn set_worst(lane: u32, worst: Entry) {
    worst_scores[lane] = worst.score;
    worst_rows[lane] = worst.row;
    atomicStore(&queued[lane], 0u);
}

fn empty_queue(lane: u32, list: u32) {
    var worst = Entry(worst_scores[lane], worst_rows[lane]);
    let count = min(atomicLoad(&queued[lane]), QUEUE);
    for (var slot = 0u; slot < count; slot++) {
        let entry = queues[slot * TILE_ROWS + lane];
        if precedes(entry, worst) { worst = replace_worst(list, entry); }
    }
    set_worst(lane, worst);
}

// `list` is where the list of the row `lane` begins. This ends with a barrier.
fn keep_best(lane: u32, list: u32) {
    let place = place_in_tile(lane);
    var wanted = promising_rows(place, 0u) | promising_rows(place, 1u);
    if ROW_QUADS > 2u { wanted |= promising_rows(place, 2u % ROW_QUADS) | promising_rows(place, 3u % ROW_QUADS); }
    var offered = vec4u();
    loop {
        wanted = offer(place, wanted, &offered);
        if wanted != 0u { atomicStore(&overflows, 1u); }
        workgroupBarrier();
        if lane == 0u { overflows_seen = atomicExchange(&overflows, 0u); }
        if workgroupUniformLoad(&overflows_seen) == 0u { break; }
        empty_queue(lane, list);
        workgroupBarrier();
    }
}
