// Pins, unpins and moves nodes between two iterations.

struct Params {
    edit_count: u32,
    pinned: u32,
    reheat: u32,
    last_dim: u32,
    factor: f32,
}

struct Edit {
    position: vec3f,
    moved: u32,
    node: u32,
    pinned: u32,
    last_row: u32,
}

const TO_LAST_PLACE = 2u; // it is moved to where it was before the layout started afresh

var<uniform> params: Params;
var<storage> edits: array<Edit>;
var<storage> last_positions: array<f32>;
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
        var place = array(edit.position.x, edit.position.y, edit.position.z);
        if edit.moved == TO_LAST_PLACE {
            for (var axis = 0u; axis < params.last_dim; axis++) {
                place[axis] = params.factor * last_positions[edit.last_row * params.last_dim + axis];
            }
        }
        if edit.moved > 0u {
            position[slot_of[edit.node]] = narrow(vec3f(place[0], place[1], place[2]));
            previous[slot_of[edit.node]] = Vec();
        }
    }
    if index > 0u { return; }
    state.pinned = params.pinned;
    state.packing = max(state.packing, PACKS_ALONG);
    if params.reheat == 1u && state.age > 0u {
        state.age = 0u;
        state.quiet = 0u;
        state.warm = 1u;
        // The speed finds its level within a few iterations, and a jump to 1 would shake the whole picture.
        state.speed = max(state.speed, 1e-3);
        state.efficiency = 1.0;
        state.swing = 1.0;
        state.traction = 1.0;
    }
}
