// Each component's box, and what holds it. Looking first spares most nodes the atomic.

var<storage> pins: array<u32>;

fn extend(component: u32, index: u32, value: f32) {
    let key = ordered(value);
    if key > atomicLoad(&bounds[component].sides[index]) { atomicMax(&bounds[component].sides[index], key); }
}

fn each(slot: u32) {
    if packed_count() == 0u { return; }
    let index = node[slot];
    let component = labels[index];
    if component >= packed_count() { return; }
    var own = position[slot];
    for (var axis = 0u; axis < DIM; axis++) {
        extend(component, axis, own[axis]);
        extend(component, 3u + axis, -own[axis]);
    }
    let held = tied_axes(index) | (PINNED * ((pins[index / 32u] >> (index % 32u)) & 1u));
    if (held & ~atomicLoad(&bounds[component].held)) != 0u { atomicOr(&bounds[component].held, held); }
}
