// A node as it is drawn: while one is highlighted, it and its neighbours stand out and the rest fade.

var<storage> lit: array<u32>;

const FADED = 0.22;

fn is_lit(node: u32) -> bool {
    return node == view.lit_node || ((lit[node / 32u] >> (node % 32u)) & 1u) == 1u;
}

fn spot_of(node: u32) -> Spot {
    var spot = spot_at(node, clip_of(node));
    if view.lit_node == NONE { return spot; }
    if is_lit(node) {
        spot.radius = max(spot.radius, select(LIT_RADIUS / 2.0, LIT_RADIUS, node == view.lit_node));
        spot.height = select(0.5 + 0.4 * spot.height, 1.0, node == view.lit_node);
    } else {
        spot.color = mix(unpack4x8unorm(view.background).rgb, spot.color, FADED);
        spot.height *= 0.4;
    }
    return spot;
}
