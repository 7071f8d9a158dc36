// Adds what a node's partners have pushed it by to its force.

var<storage> mass: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

// `sums` has the field and the falloffs, packed as a body.
fn add_push(slot: u32, sums: vec4f) {
    force[slot] += law.push_strength * mass[slot] * body_position(sums);
    if SOFT { stiffness[slot] += push_stiffness(mass[slot], body_mass(sums)); }
}
