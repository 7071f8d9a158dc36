// Adds some slices of the edges in one window of the resident symmetric view to the sums. Each slice is an even sample
// of them. Styled edges are left out.

struct Window {
    first: u32, // the place of its first arc among all arcs
    count: u32,
    has_marks: u32,
}

// Odd, and near the golden section of SLICES, so that consecutive slices lie far apart in a block.
const STRIDE = 2531u;

var<uniform> window: Window;
var<storage, read_write> sums: array<atomic<u32>>;
var<storage> offsets: array<u32>;
var<storage> out_degrees: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> weights: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let worker = group_index(id) * 64u + lane / 4u;
    let task = worker / view.edge_shares;
    let block = task / view.slice_count;
    let index = block * SLICES + ((view.first_slice + task % view.slice_count) * STRIDE + hash(block)) % SLICES;
    if index >= window.count { return; }
    let arc = window.first + index;
    let row = row_of(arc, view.node_count);
    if arc - offsets[row] >= out_degrees[row] { return; }
    if window.has_marks != 0u && (marks_of(arc) & ARC_STYLED) != 0u { return; }
    var width = view.line_width;
    if WEIGHTED { width = width_by_weight(width, weights[index]); }
    let thread = worker % view.edge_shares * 4u + lane % 4u;
    draw_edge(vec2u(row, neighbors[index]), width, vec4f(0.0), 1.0, thread, view.edge_shares);
}
