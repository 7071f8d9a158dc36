// G2 when `deterministic` is off: one pass in place of a radix sort. The order within a cell varies from run to run.

var<storage> keys: array<u32>;
var<storage, read_write> cursors: array<atomic<u32>>;
var<storage, read_write> sorted_keys: array<u32>;
var<storage, read_write> order: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let slot = group * 256u + lane;
    if idle(group) || slot >= grid.count { return; }
    let key = keys[slot];
    let place = atomicAdd(&cursors[key], 1u);
    sorted_keys[place] = key;
    order[place] = slot;
}
