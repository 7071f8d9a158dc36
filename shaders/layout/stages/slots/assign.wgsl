// Gives the nodes their slots, and leaves each row's padded length to be scanned.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage> order: array<u32>;
var<storage> offsets: array<u32>;
var<storage, read_write> node: array<u32>;
var<storage, read_write> slot_of: array<u32>;
var<storage, read_write> row_start: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let slot = group * 256u + lane;
    if idle(group) || slot >= params.count { return; }
    var index = slot;
    if ORDERED { index = order[slot]; }
    node[slot] = index;
    slot_of[index] = slot;
    row_start[slot] = (offsets[index + 1u] - offsets[index] + 3u) / 4u;
}
