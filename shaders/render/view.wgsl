// How one camera sees a layout in one frame, and where that puts each node.

struct View {
    clip_from_layout: mat4x4f,
    nearness: vec4f,    // a plane that gives 0 at the back of the layout and 1 at its front
    depth_plane: vec3f, // the depth of edges and specks, from x, y and 1 in clip space
    near: f32,          // the least w that shows
    size: vec2u,
    padding: vec2f,
    zoom: f32,          // at w = 1. It is 1 where the layout just fills the picture
    most_growth: f32,
    radius_scale: f32,
    largest: f32,
    node_count: u32,
    node_shares: u32,
    edge_shares: u32,
    unit: f32,          // what one whole edge or speck over a pixel adds to its sums
    first_slice: u32,
    slice_count: u32,
    highlighted: u32,
    thinning: f32,      // all edges over those drawn
    line_width: f32,
    mean_weight: f32,
    arrows: u32,
    lean: f32,
    gain: f32,
    ceiling: f32,
    contrast: f32,
    speck_peak: f32,
    speck_lone: f32,
    background: u32,
    tint: u32,
    glow: u32,
    fades: u32,         // whether anything is highlighted
    listed_shares: u32,
    scale_factor: f32,
    has_discs: u32,
}

struct Disc {
    center: vec2f,
    radius: f32,
    color: vec3f,
    opacity: f32,
    depth: f32,
    height: f32, // from 0 to 1: the higher of two discs covers the other
}

const NONE = 0xffffffffu;
const LEAST_RADIUS = 0.3;
const FADED = 0.22;
// Optical depths are summed in units this much coarser than coverage, so that the sums still fit.
const DEEPEST = 4.0;

var<uniform> view: View;
var<storage> styles: array<NodeStyle>;

fn clip_of(node: u32) -> vec4f {
    return view.clip_from_layout * vec4f(position_of(node), 1.0);
}

fn is_hidden(node: u32) -> bool {
    return (styles[node].bits & HIDDEN) != 0u;
}

fn is_seen(node: u32) -> bool {
    return node < view.node_count && clip_of(node).w >= view.near && !is_hidden(node);
}

// Nodes grow more slowly than the distances between them, so that zooming in separates them.
fn growth(zoom: f32) -> f32 {
    return min(min(sqrt(zoom), 1.4142135 * zoom), view.most_growth);
}

fn disc_at(node: u32, clip: vec4f) -> Disc {
    let radius = bitcast<f32>(styles[node].bits & ~FLAGS);
    let color = styles[node].color;
    let nearness = dot(view.nearness, vec4f(position_of(node), 1.0));
    let near = saturate(nearness);
    return Disc(
        (vec2f(0.5, -0.5) * clip.xy / clip.w + 0.5) * vec2f(view.size),
        max(radius * view.radius_scale * growth(view.zoom / clip.w) * (0.7 + 0.3 * near), LEAST_RADIUS),
        mix(unpack4x8unorm(view.background).rgb, unpack4x8unorm(color).rgb, 0.45 + 0.55 * near),
        select(f32(color >> 24u) / 255.0, 1.0, color >> 24u == 255u),
        clip.z / clip.w,
        saturate(select(radius / (radius + view.largest), 0.25 + 0.5 * nearness, DIM == 3u)),
    );
}

// A key holds a height above a node's number, so that one atomic finds the top node. It is never 0.
// The number is scrambled, or the group that comes last in the file would hide the others.
fn node_bits() -> u32 {
    return 32u - countLeadingZeros(view.node_count);
}

fn key_of(node: u32, height: f32) -> u32 {
    let levels = min(NONE >> node_bits(), 1u << 20u);
    let level = 1u + u32(height * f32(levels - 1u));
    return (level << node_bits()) | extractBits(node * 0x9e3779b1u, 0u, node_bits());
}

fn node_of(key: u32) -> u32 {
    return extractBits(key * 0x0e8b2f51u, 0u, node_bits());
}
