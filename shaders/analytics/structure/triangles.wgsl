// Finds each triangle once, at the arc from its first corner to its third. A workgroup holds a chunk of such arcs. It
// goes through the rows of their first corners, and looks for what each second corner leads to among the third ones.
//
// Each corner gains the number of ways that the opposite side points, which is 1 without weights. If `ONWARD`, only a
// corner gains whose own two sides lead away from it. One step takes every `steps`th chunk.

struct Params {
    steps: u32,
    team_bits: u32, // log2 of the threads that share a second corner's row
    row_count: u32,
    first_arc: u32, // the window of the first corners' rows
    end_arc: u32,
    far_first: u32, // and of the second corners'
    far_end: u32,
}

struct Tally {
    low: atomic<u32>,
    high: atomic<u32>,
}

// An arc from a first corner to a second one.
struct Side {
    far: vec2u, // the second corner's arcs that are to be looked for, in their window
    row: u32,
    held: u32, // the first and the last of the first corner's arcs in the chunk, in 16 bits each
}

const_assert CHUNK == 512u;
const FILTER_WORDS = 512u;

var<uniform> params: Params;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<u32>;
var<storage> far_neighbors: array<u32>;
var<storage> far_weights: array<u32>;
var<storage, read_write> tallies: array<Tally>;
var<storage, read_write> degrees: array<atomic<u32>>;

var<workgroup> bounds: vec4u; // the chunk's first row and the one past its last, and where those start
var<workgroup> thirds: array<u32, CHUNK>;
var<workgroup> third_gains: array<atomic<u32>, CHUNK>;
// Two bits of one word for each arc of the chunk, which turns most candidates away with one read.
var<workgroup> filter_bits: array<atomic<u32>, FILTER_WORDS>;
var<workgroup> sides: array<Side, 256>;
var<workgroup> side_gains: array<atomic<u32>, 256>; // in 16 bits each, since workgroup memory takes from the cache

// The lowest bit is set if the arc's edge points along it, and the next if it points back.
fn pointing(arc: u32) -> u32 {
    if WEIGHTED { return weights[arc - params.first_arc]; } else { return 1u; }
}

fn far_pointing(at: u32) -> u32 {
    if WEIGHTED { return far_weights[at]; } else { return 1u; }
}

// The lowest bit of `away` is set if both of the corner's own sides lead away from it.
fn worth(opposite: u32, away: u32) -> u32 {
    return countOneBits(opposite) * select(1u, away & 1u, ONWARD);
}

fn gain(node: u32, amount: u32) {
    if amount > 0u && atomicAdd(&tallies[node].low, amount) > ~amount { atomicAdd(&tallies[node].high, 1u); }
}

fn row_of(arc: u32, rows: vec2u) -> u32 {
    var within = rows;
    while within.y - within.x > 1u {
        let middle = within.x + (within.y - within.x) / 2u;
        if offsets[middle] <= arc { within.x = middle; } else { within.y = middle; }
    }
    return within.x;
}

fn far_place_of(node: u32, arcs: vec2u) -> u32 {
    var within = arcs;
    while within.x < within.y {
        let middle = within.x + (within.y - within.x) / 2u;
        if far_neighbors[middle] < node { within.x = middle + 1u; } else { within.y = middle; }
    }
    return within.x;
}

// An arc's word of the filter, and its bits there.
fn filter_place(row: u32, node: u32) -> vec2u {
    let mixed = node * 0x9e3779b1u + row * 0x85ebca6bu;
    return vec2u(mixed >> 23u, (1u << ((mixed >> 18u) & 31u)) | (1u << ((mixed >> 13u) & 31u)));
}

fn side_of(arc: u32, chunk: vec2u, rows: vec2u) -> Side {
    let row = row_of(arc, rows);
    let own = vec2u(offsets[row], offsets[row + 1u]);
    let held = vec2u(max(own.x, chunk.x), min(own.y, chunk.y) - 1u) - chunk.x;
    let second = neighbors[arc - params.first_arc];
    let arcs = vec2u(offsets[second], offsets[second + 1u]);
    var far = clamp(arcs, vec2u(params.far_first), vec2u(params.far_end)) - params.far_first;
    // The rest of a row that the chunk cuts is another workgroup's.
    if own.x < chunk.x { far.x = far_place_of(thirds[held.x], far); }
    if own.y > chunk.y { far.y = far_place_of(thirds[held.y] + 1u, far); }
    return Side(far, row, held.x | (held.y << 16u));
}

fn candidate(side: Side, at: u32) -> u32 {
    let place = filter_place(side.row, far_neighbors[min(at, side.far.y - 1u)]);
    return u32(((atomicLoad(&filter_bits[place.x]) & place.y) == place.y) & (at < side.far.y));
}

// A bit for each of up to 32 arcs that passes the filter. Searching for many together keeps more threads busy.
fn candidates_from(side: Side, first: u32, team: u32) -> u32 {
    var candidates = 0u;
    for (var bit = 0u; bit < 32u && first + bit * team < side.far.y; bit += 4u) {
        let at = first + bit * team;
        let four = candidate(side, at) | (candidate(side, at + team) << 1u)
            | (candidate(side, at + 2u * team) << 2u) | (candidate(side, at + 3u * team) << 3u);
        candidates |= four << bit;
    }
    return candidates;
}

fn halve(place: u32, step: u32, last: u32, node: u32) -> u32 {
    let probe = min(place + step, last);
    return select(place, probe, thirds[probe] <= node);
}

fn halve_thrice(place: u32, step: u32, last: u32, node: u32) -> u32 {
    return halve(halve(halve(place, 4u * step, last, node), 2u * step, last, node), step, last, node);
}

// A binary search that is no loop, of which a software driver runs only so many rounds.
fn held_place_of(node: u32, held: vec2u) -> u32 {
    return halve_thrice(halve_thrice(halve_thrice(held.x, 64u, held.y, node), 8u, held.y, node), 1u, held.y, node);
}

// What the first and the second corner gain from one thread's part of the second one's row.
fn close_triangles(side: Side, arc: u32, first_held: u32, member: u32, team: u32) -> vec2u {
    var gains = vec2u();
    for (var at = side.far.x + member; at < side.far.y; at += 32u * team) {
        for (var candidates = candidates_from(side, at, team); candidates != 0u; candidates &= candidates - 1u) {
            let far = at + team * firstTrailingBit(candidates);
            let third = far_neighbors[far];
            let place = held_place_of(third, vec2u(side.held & 0xffffu, side.held >> 16u));
            if thirds[place] == third {
                let ways = vec3u(pointing(arc), pointing(first_held + place), far_pointing(far));
                gains += vec2u(worth(ways.z, ways.x & ways.y), worth(ways.y, (ways.x >> 1u) & ways.z));
                atomicAdd(&third_gains[place], worth(ways.x, (ways.y & ways.z) >> 1u));
            }
        }
    }
    return gains;
}

fn hold(chunk: vec2u, rows: vec2u, lane: u32) {
    for (var arc = chunk.x + lane; arc < chunk.y; arc += 256u) {
        let third = neighbors[arc - params.first_arc];
        let place = filter_place(row_of(arc, rows), third);
        thirds[arc - chunk.x] = third;
        atomicStore(&third_gains[arc - chunk.x], 0u);
        atomicOr(&filter_bits[place.x], place.y);
        if COUNTS_NEIGHBORS {
            if params.far_first == 0u { atomicAdd(&degrees[third], 1u); }
        }
    }
    workgroupBarrier();
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let arcs = params.end_arc - params.first_arc;
    let start = min(CHUNK * min(group * params.steps + control.iteration, arcs / CHUNK + 1u), arcs);
    let chunk = params.first_arc + vec2u(start, min(start + CHUNK, arcs));
    for (var word = lane; word < FILTER_WORDS; word += 256u) { atomicStore(&filter_bits[word], 0u); }
    if lane == 0u {
        bounds = vec4u();
        if chunk.x < chunk.y {
            let first = row_of(chunk.x, vec2u(0u, params.row_count));
            let end = row_of(chunk.y - 1u, vec2u(first, params.row_count)) + 1u;
            bounds = vec4u(first, end, offsets[first], offsets[end]);
        }
    }
    let rows = workgroupUniformLoad(&bounds);
    hold(chunk, rows.xy, lane);

    let team = 1u << params.team_bits;
    for (var first = rows.z; first < rows.w; first += 256u) {
        let count = min(rows.w - first, 256u);
        if lane < count { sides[lane] = side_of(first + lane, chunk, rows.xy); }
        atomicStore(&side_gains[lane], 0u);
        workgroupBarrier();
        for (var index = lane >> params.team_bits; index < count; index += 256u >> params.team_bits) {
            let gains = close_triangles(sides[index], first + index, chunk.x, lane & (team - 1u), team);
            if any(gains > vec2u()) { atomicAdd(&side_gains[index], gains.x | (gains.y << 16u)); }
        }
        workgroupBarrier();
        if lane < count {
            gain(sides[lane].row, atomicLoad(&side_gains[lane]) & 0xffffu);
            gain(neighbors[first + lane - params.first_arc], atomicLoad(&side_gains[lane]) >> 16u);
        }
    }
    for (var place = lane; place < chunk.y - chunk.x; place += 256u) {
        gain(thirds[place], atomicLoad(&third_gains[place]));
    }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
