// What the kernels that draw edges share. Four threads take the four channels of each share of an edge.

// The end of an edge, or the point where it passes behind the camera.
fn end_of(node: u32, clip: vec4f, other: vec4f) -> Node {
    var visible = clip;
    if clip.w < view.near { visible = mix(clip, other, (view.near - clip.w) / (other.w - clip.w)); }
    let disc = disc_at(node, vec4f(visible.xyz, max(visible.w, view.near)));
    return Node(disc.center, disc.radius, pack4x8unorm(vec4f(disc.color, 1.0)));
}

fn width_by_weight(width: f32, weight: f32) -> f32 {
    if view.mean_weight > 0.0 { return width * relative_width(weight, view.mean_weight); }
    return width;
}

// `paint` replaces the colours of the ends by its share `paint.a`.
fn draw_edge(ends: vec2u, width: f32, paint: vec4f, opacity: f32, thread: u32, shares: u32) {
    let a = clip_of(ends.x);
    let b = clip_of(ends.y);
    if !(max(a.w, b.w) >= view.near) || is_hidden(ends.x) || is_hidden(ends.y) { return; }
    var source = end_of(ends.x, a, b);
    var goal = end_of(ends.y, b, a);
    source.color = pack4x8unorm(mix(unpack4x8unorm(source.color), paint, paint.a));
    goal.color = pack4x8unorm(mix(unpack4x8unorm(goal.color), paint, paint.a));
    let seed = hash_pair(ends.x, ends.y);
    pen = Pen(thread % 4u, thread / 4u % shares, shares, seed, vec2u(0u, view.size.y), view.size.x, view.unit * opacity);
    add_edge(source, goal, ends.x == ends.y, width, view.line_width, view.arrows != 0u);
}
