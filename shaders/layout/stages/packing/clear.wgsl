// Empties the bounds.

fn each(component: u32) {
    if component >= packed_count() { return; }
    for (var index = 0u; index < 6u; index++) { atomicStore(&bounds[component].sides[index], 0u); }
    atomicStore(&bounds[component].radius, 0u);
    atomicStore(&bounds[component].held, 0u);
    for (var index = 0u; component == 0u && index < SIDES; index++) { atomicStore(&outline[index], 0u); }
}
