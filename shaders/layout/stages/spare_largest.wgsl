// Ends K3: takes the push of the other components off the largest again. Once they are packed into its corners, they
// would turn and stretch it.

var<uniform> component_count: u32;
var<storage> members: array<u32>;
var<storage> starts: array<u32>;
var<storage> slot_of: array<u32>;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> state: State;
var<storage, read_write> force: array<Vec>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let member = group * 64u + lane;
    if idle(group) || state.packing == PACKS_AT_END || member >= starts[1] { return; }
    let slot = slot_of[members[member]];
    var field = Vec();
    for (var other = starts[1]; other < starts[component_count]; other++) {
        let partner = slot_of[members[other]];
        let d = position[slot] - position[partner];
        field += d * (mass[partner] * disc_falloff(dot(d, d), 0.0));
    }
    force[slot] -= law.push_strength * mass[slot] * field;
}
