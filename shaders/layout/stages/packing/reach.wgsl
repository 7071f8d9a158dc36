// How far each component reaches from the middle of its box, and the outline of the largest.

var<storage> radius: array<f32>;

fn each(slot: u32) {
    if packed_count() == 0u { return; }
    let component = labels[node[slot]];
    if component >= packed_count() { return; }
    let offset = position[slot] - middle(component);
    var own_radius = 0.0;
    if OVERLAP { own_radius = radius[slot]; }
    let key = bitcast<u32>(length(offset) + own_radius);
    if key > atomicLoad(&bounds[component].radius) { atomicMax(&bounds[component].radius, key); }
    for (var index = 0u; DIM == 2u && component == 0u && index < SIDES; index++) {
        let reach = dot(offset, outward(index)) + own_radius;
        if reach > bitcast<f32>(atomicLoad(&outline[index])) { atomicMax(&outline[index], bitcast<u32>(reach)); }
    }
}
