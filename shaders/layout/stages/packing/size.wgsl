// Each component's disc. A free one is published at least as sparse as the largest, and no wider.

fn each(component: u32) {
    if component >= packed_count() { return; }
    let widest = bitcast<f32>(atomicLoad(&bounds[0].radius));
    let own = bitcast<f32>(atomicLoad(&bounds[component].radius));
    let held = atomicLoad(&bounds[component].held);
    let others = starts[component + 1u] - starts[component] - 1u;
    let wanted = min(max(own, 0.7 * spacing_for(widest) * side_of(others)), widest);
    var zoom = 1.0;
    if params.zooms == 1u && held == 0u && own > 0.0 && abs(wanted - own) > 1e-3 * own { zoom = wanted / own; }
    discs[component] = Disc(widen(middle(component)), zoom * own, vec3f(), zoom, held);
}
