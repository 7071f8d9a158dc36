// Counts the digits of each tile.

var<storage> keys: array<vec4u>;
var<storage, read_write> tile_counts: array<u32>; // [tile][digit]

var<workgroup> counts: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(id);
    if idle(tile) { return; }
    atomicStore(&counts[lane], 0u);
    workgroupBarrier();
    for (var round = 0u; round < PER_THREAD / 4u; round++) {
        let first = tile * TILE + 4u * (round * 256u + lane);
        if first < params.count {
            let four = keys[first / 4u];
            for (var part = 0u; part < 4u; part++) {
                if first + part < params.count { atomicAdd(&counts[digit_of(four[part])], 1u); }
            }
        }
    }
    workgroupBarrier();
    tile_counts[tile * 256u + lane] = atomicLoad(&counts[lane]);
}
