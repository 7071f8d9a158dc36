// The entry point of a kernel that groups each row's arcs by key and picks one key. The kernel declares:
//
//   wanted(row)                  whether the row votes, which must not change during the dispatch
//   arc_key(row, arc, neighbor)  a key, or NONE, and the amount that the arc adds to it
//   score(row, key, sum)         above 0; the highest wins, and then the smallest key
//   choose(row, key, score)      called once for a row that has a key
//
// The sums are integers in a hash table, so their order does not matter.

struct Tiers {
    // The first workgroup, first place in the order, end place and log2 of the lanes of a row. Tier 0 has the hubs.
    list: array<vec4u, TIERS>,
}

var<uniform> tiers: Tiers;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> order: array<u32>;
// For each hub, where its table starts. The tables follow, as pairs of a key and a sum.
var<storage, read_write> hub_tables: array<atomic<u32>>;

var<workgroup> tables: array<atomic<u32>, 2048>;
var<workgroup> best_scores: array<atomic<u32>, 256>;
var<workgroup> best_keys: array<atomic<u32>, 256>;
var<workgroup> sole_row_votes: u32;

struct Table {
    of_hub: bool,
    start: u32,
    slots: u32,
}

fn load(table: Table, word: u32) -> u32 {
    if table.of_hub { return atomicLoad(&hub_tables[table.start + word]); }
    return atomicLoad(&tables[table.start + word]);
}

fn store(table: Table, word: u32, value: u32) {
    let place = table.start + word;
    if table.of_hub { atomicStore(&hub_tables[place], value); } else { atomicStore(&tables[place], value); }
}

// The key that the slot has afterwards. That is NONE if the try failed for no reason, as a weak exchange may.
fn claim(table: Table, slot: u32, key: u32) -> u32 {
    let word = table.start + 2u * slot;
    if table.of_hub {
        let result = atomicCompareExchangeWeak(&hub_tables[word], NONE, key);
        return select(result.old_value, key, result.exchanged);
    }
    let result = atomicCompareExchangeWeak(&tables[word], NONE, key);
    return select(result.old_value, key, result.exchanged);
}

// A table has more slots than its row has arcs, so the search ends.
fn add(table: Table, key: u32, amount: u32) {
    var slot = hash(key) & (table.slots - 1u);
    for (var holder = claim(table, slot, key); holder != key; holder = claim(table, slot, key)) {
        if holder != NONE { slot = (slot + 1u) & (table.slots - 1u); }
    }
    let word = table.start + 2u * slot + 1u;
    if table.of_hub { atomicAdd(&hub_tables[word], amount); } else { atomicAdd(&tables[word], amount); }
}

fn wait_for_table(of_hub: bool) {
    if of_hub { storageBarrier(); }
    workgroupBarrier();
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var tier = tiers.list[0];
    for (var next = 1u; next < TIERS; next++) {
        if group >= tiers.list[next].x { tier = tiers.list[next]; }
    }
    let lanes = 1u << tier.w;
    let seat = lane >> tier.w;
    let part = lane & (lanes - 1u);
    let place = tier.y + ((group - tier.x) << (8u - tier.w)) + seat;
    var row = min(place, tier.z - 1u);
    if ORDERED { row = order[row]; }
    let votes = place < tier.z && wanted(row);
    if lanes == 256u {
        // All lanes agree, which a compiler only believes of this load.
        if lane == 0u { sole_row_votes = u32(votes); }
        if workgroupUniformLoad(&sole_row_votes) == 0u { return; }
    }

    let of_hub = group < tiers.list[1].x;
    var table = Table(of_hub, 8u * lanes * seat, select(0u, 4u * lanes, votes));
    if table.of_hub {
        table.start = atomicLoad(&hub_tables[group]);
        table.slots = (atomicLoad(&hub_tables[group + 1u]) - table.start) / 2u;
    }
    for (var slot = part; slot < table.slots; slot += lanes) {
        store(table, 2u * slot, NONE);
        store(table, 2u * slot + 1u, 0u);
    }
    atomicStore(&best_scores[lane], 0u);
    atomicStore(&best_keys[lane], NONE);
    wait_for_table(of_hub);

    let end = select(0u, offsets[row + 1u], votes);
    for (var arc = offsets[row] + part; arc < end; arc += lanes) {
        let vote = arc_key(row, arc, neighbors[arc]);
        if vote.x != NONE { add(table, vote.x, vote.y); }
    }
    wait_for_table(of_hub);

    var best_score = 0u;
    var best_key = NONE;
    for (var slot = part; slot < table.slots; slot += lanes) {
        let key = load(table, 2u * slot);
        if key == NONE { continue; }
        let own = score(row, key, load(table, 2u * slot + 1u));
        if own > best_score || (own == best_score && key < best_key) {
            best_score = own;
            best_key = key;
        }
    }
    if best_key != NONE { atomicMax(&best_scores[seat], best_score); }
    workgroupBarrier();
    if best_key != NONE && best_score == atomicLoad(&best_scores[seat]) { atomicMin(&best_keys[seat], best_key); }
    workgroupBarrier();
    if best_key != NONE && best_key == atomicLoad(&best_keys[seat]) { choose(row, best_key, best_score); }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
