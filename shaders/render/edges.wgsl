// Adds edges of one window of the resident symmetric view to the sums: some slices of all edges, each an even sample
// of them, or under HIGHLIGHT those of the highlighted node, whose neighbours it also marks.

struct Window {
    first: u32, // the place of its first arc among all arcs
    count: u32,
}

// Odd, and near the golden section of SLICES, so that consecutive slices lie far apart in a block.
const STRIDE = 2531u;

var<uniform> window: Window;
var<storage, read_write> sums: array<atomic<u32>>;
var<storage, read_write> neighbor_bits: array<atomic<u32>>;
var<storage> offsets: array<u32>;
var<storage> out_degrees: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<f32>;

// The end of an edge, or the point where it passes behind the camera.
fn end_of(node: u32, clip: vec4f, other: vec4f) -> Node {
    var visible = clip;
    if clip.w < view.near { visible = mix(clip, other, (view.near - clip.w) / (other.w - clip.w)); }
    let disc = disc_at(node, vec4f(visible.xyz, max(visible.w, view.near)));
    return Node(disc.center, disc.radius, pack4x8unorm(vec4f(disc.color, 1.0)));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let worker = group_index(id) * 64u + lane / 4u;
    let task = worker / view.edge_shares;
    var index: u32;
    var row = view.highlighted;
    var width = view.line_width;
    if HIGHLIGHT {
        index = max(offsets[row], window.first) + task - window.first;
        if index >= window.count || window.first + index >= offsets[row + 1u] { return; }
        width = max(width, 1.0);
    } else {
        let block = task / view.slice_count;
        index = block * SLICES + ((view.first_slice + task % view.slice_count) * STRIDE + hash(block)) % SLICES;
        if index >= window.count { return; }
        row = row_of(window.first + index, view.node_count);
    }
    var ends = vec2u(row, neighbors[index]);
    let is_incoming = window.first + index - offsets[row] >= out_degrees[row];
    if HIGHLIGHT {
        atomicOr(&neighbor_bits[ends.y / 32u], 1u << (ends.y % 32u));
        if is_incoming { ends = ends.yx; }
    } else {
        if is_incoming { return; }
    }
    let a = clip_of(ends.x);
    let b = clip_of(ends.y);
    if !(max(a.w, b.w) >= view.near) { return; }
    if WEIGHTED { width *= relative_width(weights[index], view.mean_weight); }
    let seed = hash_pair(ends.x, ends.y);
    pen = Pen(lane % 4u, worker % view.edge_shares, view.edge_shares, seed, vec2u(0u, view.size.y), view.size.x, view.unit);
    add_edge(end_of(ends.x, a, b), end_of(ends.y, b, a), ends.x == ends.y, width, view.line_width, view.arrows != 0u);
}
