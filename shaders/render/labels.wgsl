// Copies each label's pixels to where its node is in this frame, and writes down the node's disc. A workgroup takes one.

struct Params {
    label_count: u32,
}

struct Label {
    node: u32,
    first: u32,  // its first pixel in the atlas
    size: vec2u, // 0 while it is not shown
    side: vec2f, // from the node towards the label
}

var<uniform> params: Params;
var<storage> labels: array<Label>;
var<storage> atlas: array<u32>;
var<storage, read_write> canvas: array<atomic<u32>>;
// The centre and the radius, which is 0 for a node that is not seen.
var<storage, read_write> discs: array<vec3f>;

const LEAST_CLEARANCE = 4.0;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group_index(id);
    if index >= params.label_count { return; }
    let label = labels[index];
    let area = label.size.x * label.size.y;
    if lane > area { return; }
    let disc = disc_of(label.node);
    let radius = select(0.0, disc.radius, is_seen(label.node));
    if lane == 0u { discs[index] = vec3f(disc.center, radius); }
    if radius == 0.0 { return; }
    let half = 0.5 * vec2f(label.size);
    let corner = round(disc.center + label.side * (max(radius, LEAST_CLEARANCE) + half) - half);
    for (var at = lane; at < area; at += 256u) {
        let pixel = corner + vec2f(vec2u(at % label.size.x, at / label.size.x));
        let color = atlas[label.first + at];
        // The opacity is in the top byte, so where two labels touch, the more opaque pixel stays.
        if color >> 24u > 0u && all(pixel >= vec2f(0.0)) && all(pixel < vec2f(view.size)) {
            atomicMax(&canvas[u32(pixel.y) * view.size.x + u32(pixel.x)], color);
        }
    }
}
