// Takes from each node what it knows of the pivots that were replaced. They pull again once the search has come by.

var<storage> replaced: vec2u;

fn each(node: u32) {
    if all(replaced == vec2u()) { return; }
    set_hops(node, replaced, 0u);
    marks[node] &= ~replaced.xyxy;
    incoming[node] &= ~replaced;
}
