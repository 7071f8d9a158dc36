// Adds the pull of each anchor that is a spring, and takes away all force and motion against a firm one.

struct Params {
    edge_stiffness: f32,
}

var<uniform> params: Params;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> previous: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

fn each(index: u32) {
    let anchor = anchors[index];
    let slot = slot_of[anchor.node];
    let is_firm = narrow(anchor.strength) < Vec();
    let springs = max(narrow(anchor.strength), Vec()) * (params.edge_stiffness * mass[slot]);
    force[slot] = select(force[slot] + springs * (narrow(anchor.place) - position[slot]), Vec(), is_firm);
    previous[slot] = select(previous[slot], Vec(), is_firm);
    if RELAXING { stiffness[slot] += largest(springs); }
}
