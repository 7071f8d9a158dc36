// The opacity of a pixel that `edges` edges cross, as `EdgeStyle::tone` has it.
fn edge_opacity(edges: f32, gain: f32, ceiling: f32, contrast: f32) -> f32 {
    let exposure = pow(gain * max(edges, 1.0), contrast);
    return ceiling * exposure / (1.0 + exposure) * min(edges, 1.0);
}
