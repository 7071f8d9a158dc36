// Turns a pixel's edges, specks and discs into its colour over the theme's background, its opacity and its depth.

struct Params {
    has_styled_edges: u32,
    has_translucent_nodes: u32,
}

var<uniform> params: Params;
var<storage> edge_sums: array<vec4u>;
var<storage> styled_sums: array<vec4u>;
var<storage> translucent_sums: array<vec4u>;
var<storage> speck_sums: array<vec4u>;
var<storage> top_discs: array<vec2u>;
var<storage, read_write> pixels: array<vec2u>;

fn over(under: vec4f, color: vec3f, opacity: f32) -> vec4f {
    return mix(under, vec4f(color, 1.0), opacity);
}

fn with_disc(under: vec4f, disc: Disc, point: vec2f) -> vec4f {
    let cover = cover_of(disc, point);
    return under * (1.0 - cover.a) + cover;
}

fn with_specks(under: vec4f, specks: vec4f) -> vec4f {
    if specks.a == 0.0 { return under; }
    let count = specks.a / view.unit;
    let level = min(log(1.0 + count) / log(1.0 + view.speck_peak), 1.0);
    let glow = select(0.0, 0.55 * level * level * level * level, view.fades == 0u);
    let opacity = (1.0 - exp(-1.7 * count)) * min(view.speck_lone + 0.9 * level, 1.0);
    return over(under, mix(specks.rgb / specks.a, unpack4x8unorm(view.glow).rgb, glow), opacity);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = group_index(id) * 256u + lane;
    if place >= view.size.x * view.size.y { return; }
    let point = vec2f(vec2u(place % view.size.x, place / view.size.x)) + 0.5;
    var color = vec4f(unpack4x8unorm(view.background).rgb, 0.0);
    var depth = dot(view.depth_plane, vec3f((point / vec2f(view.size) - 0.5) * vec2f(2.0, -2.0), 1.0));

    let edges = vec4f(edge_sums[place]);
    if edges.a > 0.0 {
        let opacity = edge_opacity(edges.a / view.unit * view.thinning, view.gain, view.ceiling, view.contrast);
        let ink = mix(edges.rgb / edges.a, unpack4x8unorm(view.tint).rgb, view.lean);
        color = over(color, ink, opacity * select(FADED, 1.0, view.fades == 0u));
    }
    if params.has_styled_edges != 0u {
        let styled = vec4f(styled_sums[place]);
        if styled.a > 0.0 { color = over(color, styled.rgb / styled.a, min(styled.a / view.unit, 1.0)); }
    }
    if params.has_translucent_nodes != 0u {
        let discs = vec4f(translucent_sums[place]);
        if discs.a > 0.0 { color = over(color, discs.rgb / discs.a, 1.0 - exp(-DEEPEST * discs.a / view.unit)); }
    }
    let keys = top_discs[place];
    // The highlighted edges are among the specks, and go over faded discs.
    let is_faded = view.fades != 0u && any(keys != vec2u(0u)) && !stands_out(node_of(max(keys.x, keys.y)));
    if !is_faded { color = with_specks(color, vec4f(speck_sums[place])); }
    if any(keys != vec2u(0u)) {
        let top = disc_of(node_of(max(keys.x, keys.y)));
        if keys.x != 0u && keys.y > keys.x { color = with_disc(color, disc_of(node_of(keys.x)), point); }
        color = with_disc(color, top, point);
        depth = top.depth;
    }
    if is_faded { color = with_specks(color, vec4f(speck_sums[place])); }
    pixels[place] = vec2u(pack4x8unorm(color), bitcast<u32>(saturate(depth)));
}
