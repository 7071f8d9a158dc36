// A node as it is drawn: while there is a highlight, its nodes stand out and the rest fade.

fn stands_out(node: u32) -> bool {
    return (styles[node].bits & STANDS_OUT) != 0u;
}

fn disc_of(node: u32) -> Disc {
    var disc = disc_at(node, clip_of(node));
    if view.fades == 0u { return disc; }
    if stands_out(node) {
        disc.radius = max(disc.radius, select(HIGHLIGHT_RADIUS / 2.0, HIGHLIGHT_RADIUS, node == view.highlighted));
        disc.height = select(0.5 + 0.4 * disc.height, 1.0, node == view.highlighted);
    } else {
        disc.color = mix(unpack4x8unorm(view.background).rgb, disc.color, FADED);
        disc.height *= 0.4;
    }
    return disc;
}

// The colour of a disc, with its rim, at a point, times the share of the pixel that it covers, and then that share.
fn cover_of(disc: Disc, point: vec2f) -> vec4f {
    let inside = disc.radius + 0.5 - distance(point, disc.center);
    let outer = saturate(inside);
    let inner = saturate(inside - 0.11 * disc.radius);
    let rim = mix(disc.color, unpack4x8unorm(view.background).rgb, 0.7);
    return vec4f(rim, 1.0) * (outer - inner) + vec4f(disc.color, 1.0) * inner;
}
