// The entry point of a kernel that groups each row's arcs by key and picks one key. The kernel declares:
//
//   wanted(row)                  whether the row votes, which must not change during the vote
//   arc_key(row, arc, neighbor)  the neighbour's key, or NONE, and the amount that the arc adds to it
//   score(row, key, sum)         never less for a greater sum. The highest above 0 wins, and then the smallest key
//   choose(row, key, score)      called once for a row that has a winner
//
// The sums are integers in a hash table, so their order does not matter. A workgroup lists those of its rows that
// vote, so that its threads are busy even if few do.
//
// With HUBS it takes pieces of rows, and adds their sums to the row's table in storage. Whichever piece adds last to a
// key sees its true score, so the best of the pieces' winners is the row's.

struct Tiers {
    // The first workgroup, first place in the order, end place and log2 of the lanes of a row.
    list: array<vec4u, TIERS>,
}

struct Params {
    first_arc: u32,
    end_arc: u32,
    rounds: u32, // a workgroup looks at this many times as many rows as it can take at once
}

// The arcs of a row or a piece, counted from the start of the window.
struct Voter {
    index: u32,
    first: u32,
    end: u32,
}

var<uniform> tiers: Tiers;
var<uniform> params: Params;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> order: array<u32>;

// Each thread brings four slots, 256 apart.
var<workgroup> keys: array<atomic<u32>, 1024>;
var<workgroup> sums: array<atomic<u32>, 1024>;
var<workgroup> voters: array<Voter, 256>;
var<workgroup> best_scores: array<atomic<u32>, 256>;
var<workgroup> best_keys: array<atomic<u32>, 256>;
var<workgroup> listing: atomic<u32>;
var<workgroup> listed: u32;

fn row_of(index: u32) -> u32 {
    if HUBS { return pieces[index].row; }
    return index;
}

// A row that is too long or leaves the window is a hub.
fn list_voter(place: u32, lanes: u32) {
    var voter = Voter(place, 0u, 0u);
    if ORDERED { voter.index = order[place]; }
    if !wanted(row_of(voter.index)) { return; }
    if HUBS {
        voter.first = pieces[place].first_arc;
        voter.end = pieces[place].end_arc;
    } else {
        voter.first = offsets[voter.index];
        voter.end = offsets[voter.index + 1u];
    }
    let fits = voter.end - voter.first <= 3u * lanes && voter.first >= params.first_arc && voter.end <= params.end_arc;
    if fits && voter.first < voter.end {
        voters[atomicAdd(&listing, 1u)] =
            Voter(voter.index, voter.first - params.first_arc, voter.end - params.first_arc);
    }
}

// A table has more slots than its row has arcs, so the search ends.
fn add(vote: vec2u, lane: u32, bits: u32) {
    if vote.x == NONE { return; }
    let mask = (1u << bits) - 1u;
    var slot = hash(vote.x);
    loop {
        let place = 256u * ((slot >> bits) & 3u) + (lane & ~mask) + (slot & mask);
        let claim = atomicCompareExchangeWeak(&keys[place], NONE, vote.x);
        if claim.exchanged || claim.old_value == vote.x {
            atomicAdd(&sums[place], vote.y);
            return;
        }
        // A weak exchange may fail on a free slot, which is then tried again.
        slot += u32(claim.old_value != NONE);
    }
}

// There is no branch between the loads of a thread's three arcs, so that they overlap.
fn cast_votes(voter: Voter, lane: u32, bits: u32) {
    let arcs = voter.first + (lane & ((1u << bits) - 1u)) + (vec3u(0u, 1u, 2u) << vec3u(bits));
    let within = min(arcs, vec3u(voter.end - 1u));
    let row = row_of(voter.index);
    let first = arc_key(row, within.x, neighbors[within.x]);
    let second = arc_key(row, within.y, neighbors[within.y]);
    let third = arc_key(row, within.z, neighbors[within.z]);
    if arcs.x < voter.end { add(first, lane, bits); }
    if arcs.y < voter.end { add(second, lane, bits); }
    if arcs.z < voter.end { add(third, lane, bits); }
}

// Empties the thread's slots, and returns the best score among them with its key.
fn count_votes(index: u32, lane: u32) -> vec2u {
    var best = vec2u(0u, NONE);
    for (var place = lane; place < 1024u; place += 256u) {
        let key = atomicLoad(&keys[place]);
        if key == NONE { continue; }
        var sum = atomicLoad(&sums[place]);
        atomicStore(&keys[place], NONE);
        atomicStore(&sums[place], 0u);
        if HUBS { sum = add_to_table(pieces[index].first_slot, pieces[index].slot_count, key, sum); }
        best = better(best, vec2u(score(row_of(index), key, sum), key));
    }
    return best;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var tier = tiers.list[0];
    for (var next = 1u; next < TIERS; next++) {
        if group >= tiers.list[next].x { tier = tiers.list[next]; }
    }
    let seats = 256u >> tier.w;
    let share = min(seats * params.rounds, 256u);
    if lane == 0u { atomicStore(&listing, 0u); }
    workgroupBarrier();
    let place = tier.y + (group - tier.x) * share + lane;
    if lane < share && place < tier.z { list_voter(place, 1u << tier.w); }
    workgroupBarrier();
    if lane == 0u { listed = atomicLoad(&listing); }
    for (var slot = lane; slot < 1024u; slot += 256u) {
        atomicStore(&keys[slot], NONE);
        atomicStore(&sums[slot], 0u);
    }
    atomicStore(&best_scores[lane], 0u);
    atomicStore(&best_keys[lane], NONE);
    let count = workgroupUniformLoad(&listed);

    for (var first = 0u; first < count; first += seats) {
        let seat = first + (lane >> tier.w);
        if seat < count { cast_votes(voters[seat], lane, tier.w); }
        workgroupBarrier();
        var best = vec2u(0u);
        if seat < count { best = count_votes(voters[seat].index, lane); }
        if best.x > 0u { atomicMax(&best_scores[seat], best.x); }
        workgroupBarrier();
        if best.x > 0u && best.x == atomicLoad(&best_scores[seat]) { atomicMin(&best_keys[seat], best.y); }
    }
    workgroupBarrier();
    if lane >= count { return; }
    let winner = vec2u(atomicLoad(&best_scores[lane]), atomicLoad(&best_keys[lane]));
    if HUBS {
        pieces[voters[lane].index].best_score = winner.x;
        pieces[voters[lane].index].best_key = winner.y;
    } else if winner.x > 0u {
        choose(voters[lane].index, winner.y, winner.x);
    }
}
