// A layout's own buffer, in node order.

var<storage> positions: array<f32>;

fn position_of(node: u32) -> vec3f {
    var position = vec3f(positions[DIM * node], positions[DIM * node + 1u], 0.0);
    if DIM == 3u { position.z = positions[DIM * node + 2u]; }
    return position;
}
