// Each component's disc. A free one is published at least as sparse as the largest, and no wider. If the first packing
// shrank the small ones, they stay as dense as it made them.

const SMALL = 0.25;
const DENSEST = 0.7;

var<storage> members: array<u32>;
var<storage> packed_sizes: array<f32>;

fn each(component: u32) {
    if component >= packed_count() { return; }
    let widest = bitcast<f32>(atomicLoad(&bounds[0].radius));
    let own = bitcast<f32>(atomicLoad(&bounds[component].radius));
    let held = atomicLoad(&bounds[component].held);
    let nodes = starts[component + 1u] - starts[component];
    let scale = select(1.0, 1.0 - state.shrink, f32(nodes) < SMALL * f32(starts[1]));
    let even = spacing_for(widest) * side_of(nodes - 1u);
    let packed_size = packed_sizes[members[starts[component]]];
    let shrunk = select(scale * DENSEST, packed_size, packed_size > 0.0) * even;
    let wanted = min(select(max(own, DENSEST * even), shrunk, scale < 1.0), widest);
    var zoom = 1.0;
    if params.zooms == 1u && held == 0u && nodes > 1u && own > 0.0 && abs(wanted - own) > 1e-3 * own { zoom = wanted / own; }
    discs[component] = Disc(widen(middle(component)), zoom * own, vec3f(), zoom, held, scale);
}
