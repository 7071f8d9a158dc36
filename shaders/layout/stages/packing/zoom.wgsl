// Scales each component about its centre, in the published positions or in the layout itself.

var<storage, read_write> published: array<f32>;

fn each(slot: u32) {
    if packed_count() == 0u { return; }
    let index = node[slot];
    let component = labels[index];
    if component >= packed_count() || discs[component].zoom == 1.0 { return; }
    let centre = narrow(discs[component].centre);
    var seen = centre + discs[component].zoom * (position[slot] - centre);
    if params.is_published == 1u {
        for (var axis = 0u; axis < DIM; axis++) { published[index * DIM + axis] = seen[axis]; }
    } else {
        position[slot] = seen;
    }
}
