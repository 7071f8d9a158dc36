// Rewrites the graph's rows in slot order, with slots for neighbours.

var<storage> slot_of: array<u32>;
var<storage> neighbors: array<u32>;
var<storage, read_write> arcs: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let share = share_of(group, lane);
    if idle(group) || share.slot == tiers.count { return; }
    let row = source_row(share.slot);
    let span = span_of(share.slot);
    for (var place = span.first + share.lane; place < span.end; place += share.lanes) {
        let four = four_of(row, place - span.origin);
        if !any(four.here) { continue; }
        var slots = vec4u(share.slot);
        if four.split { slots = select(slots, arcs[place], four.in_row < vec4u(row.y)); }
        if four.here.x { slots.x = slot_of[neighbors[four.at.x]]; }
        if four.here.y { slots.y = slot_of[neighbors[four.at.y]]; }
        if four.here.z { slots.z = slot_of[neighbors[four.at.z]]; }
        if four.here.w { slots.w = slot_of[neighbors[four.at.w]]; }
        arcs[place] = slots;
    }
}
