// Moves a tile's pairs to their places, keeping the order of equal digits.
//
// Each band of 32 threads ranks a stretch of the tile, 32 keys a round. Threads with the same digit find each other
// through a mask of lanes, which needs no subgroups. The tile is then put in order in workgroup memory, so that the
// writes to device memory come in runs.

alias Summand = vec2u;

var<storage> keys: array<u32>;
var<storage> values: array<u32>;
var<storage> tile_counts: array<u32>;
var<storage> digit_totals: array<u32>;
var<storage, read_write> sorted_keys: array<u32>;
var<storage, read_write> sorted_values: array<u32>;

var<workgroup> scratch: array<atomic<u32>, 2048>; // lane masks by [band][digit], and then the tile in order
var<workgroup> band_counts: array<atomic<u32>, 1024>; // [band / 2][digit], in 16 bits each
var<workgroup> digit_shifts: array<u32, 256>; // from a place in the ordered tile to its place in the output

fn band_count(band: u32, digit: u32) -> u32 {
    return (atomicLoad(&band_counts[band / 2u * 256u + digit]) >> (16u * (band % 2u))) & 0xffffu;
}

// The number of earlier keys of this band with the same digit.
fn rank_in_band(digit: u32, lane: u32) -> u32 {
    let band = lane / 32u;
    let bit = 1u << (lane % 32u);
    // Setting and clearing both toggle, so one round's clearing may overlap the next one's setting.
    atomicXor(&scratch[band * 256u + digit], bit);
    workgroupBarrier();
    let peers = atomicLoad(&scratch[band * 256u + digit]);
    let earlier = band_count(band, digit);
    workgroupBarrier();
    let ahead = countOneBits(peers & (bit - 1u));
    if ahead == 0u {
        atomicXor(&scratch[band * 256u + digit], peers);
        atomicAdd(&band_counts[band / 2u * 256u + digit], countOneBits(peers) << (16u * (band % 2u)));
    }
    return earlier + ahead;
}

// Replaces the bands' counts of a digit by where each band's keys start in the ordered tile.
fn place_digit(digit: u32, tile_start: u32, total: u32) {
    var counts: array<u32, 4>;
    var in_tile = 0u;
    for (var pair = 0u; pair < 4u; pair++) {
        counts[pair] = atomicLoad(&band_counts[pair * 256u + digit]);
        in_tile += (counts[pair] & 0xffffu) + (counts[pair] >> 16u);
    }
    let starts = workgroup_scan(vec2u(in_tile, total), digit).before;
    digit_shifts[digit] = starts.y + tile_start - starts.x;
    var start = starts.x;
    for (var pair = 0u; pair < 4u; pair++) {
        let second = start + (counts[pair] & 0xffffu);
        atomicStore(&band_counts[pair * 256u + digit], start | (second << 16u));
        start = second + (counts[pair] >> 16u);
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(id);
    if idle(tile) { return; }
    let band = lane / 32u;
    let first = tile * TILE + band * 32u * PER_THREAD + lane % 32u;
    let filled = min(TILE, params.count - tile * TILE);

    var own_keys: array<u32, PER_THREAD>;
    var own_values: array<u32, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) {
        let index = first + 32u * round;
        own_keys[round] = 0xffffffffu; // padding, which ends up past `filled`
        own_values[round] = index;
        if index < params.count {
            own_keys[round] = keys[index];
            if HAS_VALUES { own_values[round] = values[index]; }
        }
    }
    let tile_start = tile_counts[tile * 256u + lane];
    let total = digit_totals[lane];
    for (var part = 0u; part < 8u; part++) { atomicStore(&scratch[part * 256u + lane], 0u); }
    for (var part = 0u; part < 4u; part++) { atomicStore(&band_counts[part * 256u + lane], 0u); }
    workgroupBarrier();

    var places: array<u32, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) { places[round] = rank_in_band(digit_of(own_keys[round]), lane); }
    workgroupBarrier();
    place_digit(lane, tile_start, total);
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD; round++) {
        places[round] += band_count(band, digit_of(own_keys[round]));
        atomicStore(&scratch[places[round]], own_keys[round]);
    }
    workgroupBarrier();

    var outputs: array<u32, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) {
        let place = round * 256u + lane;
        let key = atomicLoad(&scratch[place]);
        outputs[round] = place + digit_shifts[digit_of(key)];
        if place < filled { sorted_keys[outputs[round]] = key; }
    }
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD; round++) { atomicStore(&scratch[places[round]], own_values[round]); }
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD; round++) {
        let place = round * 256u + lane;
        if place < filled { sorted_values[outputs[round]] = atomicLoad(&scratch[place]); }
    }
}
