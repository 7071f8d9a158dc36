// A node as it is drawn: while one is highlighted, it and its neighbours stand out and the rest fade.

var<storage> neighbor_bits: array<u32>;

const FADED = 0.22;

fn stands_out(node: u32) -> bool {
    return node == view.highlighted || ((neighbor_bits[node / 32u] >> (node % 32u)) & 1u) == 1u;
}

fn disc_of(node: u32) -> Disc {
    var disc = disc_at(node, clip_of(node));
    if view.highlighted == NONE { return disc; }
    if stands_out(node) {
        disc.radius = max(disc.radius, select(HIGHLIGHT_RADIUS / 2.0, HIGHLIGHT_RADIUS, node == view.highlighted));
        disc.height = select(0.5 + 0.4 * disc.height, 1.0, node == view.highlighted);
    } else {
        disc.color = mix(unpack4x8unorm(view.background).rgb, disc.color, FADED);
        disc.height *= 0.4;
    }
    return disc;
}
