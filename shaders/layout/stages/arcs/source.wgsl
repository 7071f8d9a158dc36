// Finds the arcs of the copy in one window of the graph's own rows. It needs rows.wgsl.

struct Source {
    source_first: u32,
    source_count: u32,
}

// The four arcs at one place of the copy.
struct Four {
    in_row: vec4u, // past the degree, it is padding
    at: vec4u, // in the source window, and safe to read
    here: vec4<bool>, // it is an arc, and in the source window
    split: bool, // another source window has some of them
}

var<uniform> source: Source;
var<storage> node: array<u32>;
var<storage> offsets: array<u32>;

// The first arc of a slot's row, counted from the source window, and its degree. The count wraps, so an arc before
// the window is far past it.
fn source_row(slot: u32) -> vec2u {
    let first = offsets[node[slot]];
    return vec2u(first - source.source_first, offsets[node[slot] + 1u] - first);
}

fn four_of(row: vec2u, four_in_row: u32) -> Four {
    let in_row = 4u * four_in_row + vec4u(0u, 1u, 2u, 3u);
    let is_arc = in_row < vec4u(row.y);
    let here = is_arc & (row.x + in_row < vec4u(source.source_count));
    return Four(in_row, select(vec4u(), row.x + in_row, here), here, any(is_arc != here));
}
