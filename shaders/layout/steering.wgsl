// Pins, unpins and moves nodes between two iterations.

struct Params {
    edit_count: u32,
    pinned: u32,
    reheat: u32,
}

struct Edit {
    position: vec3f,
    moved: u32,
    node: u32,
    pinned: u32,
}

var<uniform> params: Params;
var<storage> edits: array<Edit>;
var<storage> slot_of: array<u32>;
var<storage, read_write> pins: array<atomic<u32>>;
var<storage, read_write> position: array<Vec>;
var<storage, read_write> previous: array<Vec>;
var<storage, read_write> state: State;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let index = group * 64u + lane;
    if index < params.edit_count {
        let edit = edits[index];
        let bit = 1u << (edit.node % 32u);
        if edit.pinned == 1u { atomicOr(&pins[edit.node / 32u], bit); } else { atomicAnd(&pins[edit.node / 32u], ~bit); }
        if edit.moved == 1u {
            position[slot_of[edit.node]] = narrow(edit.position);
            previous[slot_of[edit.node]] = Vec();
        }
    }
    if index > 0u { return; }
    state.pinned = params.pinned;
    if params.reheat == 1u && state.age > 0u {
        state.age = 0u;
        state.warm = 1u;
        // The speed finds its level within a few iterations, and a jump to 1 would shake the whole picture.
        state.speed = max(state.speed, 1e-3);
        state.efficiency = 1.0;
        state.swing = 1.0;
        state.traction = 1.0;
    }
}
