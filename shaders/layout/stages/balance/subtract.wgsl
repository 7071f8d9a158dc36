// Takes from each node its share, by mass, of its component's total force.

var<storage> node: array<u32>;
var<storage> labels: array<u32>;
var<storage> totals: array<vec4f>;

fn each(slot: u32) {
    if component_count == 1u { return; }
    let total = totals[labels[node[slot]]];
    // A lone node must be left with no force at all, which a rounded quotient would not promise.
    let share = select(mass[slot] / body_mass(total), 1.0, mass[slot] == body_mass(total));
    force[slot] -= share * body_position(total);
}
