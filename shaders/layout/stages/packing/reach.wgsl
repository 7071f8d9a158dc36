// How far each component reaches from the middle of its box.

var<storage> radius: array<f32>;

fn each(slot: u32) {
    if packed_count() == 0u { return; }
    let component = labels[node[slot]];
    if component >= packed_count() { return; }
    var reach = distance(position[slot], middle(component));
    if OVERLAP { reach += radius[slot]; }
    let key = bitcast<u32>(reach);
    if key > atomicLoad(&bounds[component].radius) { atomicMax(&bounds[component].radius, key); }
}
