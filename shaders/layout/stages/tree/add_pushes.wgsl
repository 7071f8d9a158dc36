// The end of G7 under a soft push. The near walk has no binding left for the stiffness, so it leaves both here.

var<storage> pushes: array<vec4f>;
var<storage> order: array<u32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

fn each(index: u32) {
    force[order[index]] += body_position(pushes[index]);
    stiffness[order[index]] += body_mass(pushes[index]);
}
