// Rewrites the graph's rows in slot order, with slots for neighbours.

var<storage> node: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage, read_write> arcs: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let share = share_of(group, lane);
    if idle(group) || share.slot == tiers.count { return; }
    let index = node[share.slot];
    let first = offsets[index];
    let degree = offsets[index + 1u] - first;
    for (var four = share.lane; 4u * four < degree; four += share.lanes) {
        var slots = vec4u(share.slot);
        for (var part = 0u; part < 4u; part++) {
            if 4u * four + part < degree { slots[part] = slot_of[neighbors[first + 4u * four + part]]; }
        }
        arcs[row_start[share.slot] + four] = slots;
    }
}
