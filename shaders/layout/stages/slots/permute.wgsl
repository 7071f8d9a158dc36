// Moves one value per node between node order, where values are packed, and slot order.

struct Params {
    count: u32,
    width: u32,
    slot_stride: u32,
}

var<uniform> params: Params;
var<storage> node: array<u32>;
var<storage, read_write> by_node: array<u32>;
var<storage, read_write> by_slot: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let slot = group * 256u + lane;
    if idle(group) || slot >= params.count { return; }
    let packed = node[slot] * params.width;
    for (var part = 0u; part < params.width; part++) {
        if TO_SLOTS {
            by_slot[slot * params.slot_stride + part] = by_node[packed + part];
        } else {
            by_node[packed + part] = by_slot[slot * params.slot_stride + part];
        }
    }
}
