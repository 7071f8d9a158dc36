// Deals out the arcs of one window. A short row goes to a few threads, and a long one in pieces to 32 threads each.
// The kernel declares `visit(node, arcs)`, which every thread with a part of the node's row calls.

struct Span {
    first_arc: u32,
    end_arc: u32,
    row_count: u32,
    piece_count: u32,
}

// One thread's part of a row, counted from the start of the window.
struct Arcs {
    first: u32,
    end: u32,
    stride: u32,
}

var<uniform> span: Span;
var<storage> offsets: array<u32>;
var<storage> neighbors: array<u32>;
var<storage> pieces: array<vec2u>; // the node and the first arc of each piece of every long row

fn deal(node: u32, first: u32, end: u32, thread: u32, lanes: u32) {
    let within = clamp(vec2u(first, end), vec2u(span.first_arc), vec2u(span.end_arc)) - span.first_arc;
    let own = within.x + (thread & (lanes - 1u));
    if own < within.y { visit(node, Arcs(own, within.y, lanes)); }
}

fn deal_piece(piece: vec2u, thread: u32) {
    deal(piece.x, piece.y, piece.y + min(PIECE, offsets[piece.x + 1u] - piece.y), thread, 32u);
}

fn deal_short_row(node: u32, thread: u32, lanes: u32) {
    let first = offsets[node];
    let end = offsets[node + 1u];
    if end - first <= SHORT { deal(node, first, end, thread, lanes); }
}

fn sweep_long_rows(thread: u32, threads: u32) {
    for (var item = thread; item < 32u * span.piece_count; item += threads) {
        let piece = pieces[item / 32u];
        if wanted(piece.x) { deal_piece(piece, item); }
    }
}

// Visits every row for which the kernel's `wanted(node)` holds.
fn sweep_rows(thread: u32, threads: u32) {
    sweep_long_rows(thread, threads);
    for (var item = thread; item < SHORT_LANES * span.row_count; item += threads) {
        if wanted(item / SHORT_LANES) { deal_short_row(item / SHORT_LANES, item, SHORT_LANES); }
    }
}
