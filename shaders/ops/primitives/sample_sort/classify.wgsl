// Finds the bucket of each pair of a tile, and reserves it a position there.

var<storage> keys: array<u32>;
var<storage> splitters: array<vec2u>;
var<storage, read_write> sizes: array<atomic<u32>>;
var<storage, read_write> places: array<u32>;

var<workgroup> bounds: array<vec2u, MOST_BUCKETS>;
var<workgroup> counts: array<atomic<u32>, MOST_BUCKETS>; // and then where the tile's pairs start in each bucket

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(id);
    if idle(tile) { return; }
    var pairs: array<vec2u, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) {
        let index = (tile * PER_THREAD + round) * 256u + lane;
        pairs[round] = vec2u(keys[min(index, params.count - 1u)], index);
    }
    for (var part = 0u; part < MOST_BUCKETS / 256u; part++) {
        bounds[part * 256u + lane] = splitters[part * 256u + lane];
        atomicStore(&counts[part * 256u + lane], 0u);
    }
    workgroupBarrier();

    var buckets: array<u32, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) { buckets[round] = 0u; }
    for (var step = params.buckets / 2u; step > 0u; step /= 2u) {
        for (var round = 0u; round < PER_THREAD; round++) {
            buckets[round] += select(step, 0u, precedes(pairs[round], bounds[buckets[round] + step]));
        }
    }
    var positions: array<u32, PER_THREAD>;
    for (var round = 0u; round < PER_THREAD; round++) {
        if pairs[round].y < params.count { positions[round] = atomicAdd(&counts[buckets[round]], 1u); }
    }
    workgroupBarrier();
    for (var part = 0u; part < MOST_BUCKETS / 256u; part++) {
        let bucket = part * 256u + lane;
        let count = atomicLoad(&counts[bucket]);
        if count > 0u { atomicStore(&counts[bucket], atomicAdd(&sizes[bucket], count)); }
    }
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD; round++) {
        let position = positions[round] + atomicLoad(&counts[buckets[round]]);
        if pairs[round].y < params.count { places[pairs[round].y] = packed(buckets[round], position); }
    }
}
