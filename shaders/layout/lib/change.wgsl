// Has the layout go on after a change of its graph or its options, at the speed or temperature that it has.

fn note_change(heat: f32) {
    // No iteration may have used the heat of the last change.
    state.heat = max(heat, select(0.0, state.heat, state.quiet == 0u));
    state.quiet = 0u;
    state.warm = 1u;
    state.packing = max(state.packing, PACKS_ALONG);
    // A layout that was at rest to the last bit may have no speed to speak of.
    state.speed = max(state.speed, 1e-4);
}
