// Finds the earlier layout's pivots among the nodes.

var<storage> old_indices: array<u32>;
var<storage> old_pivots: array<u32>;
var<storage, read_write> pivots: array<u32>;

fn each(node: u32) {
    let old = old_indices[node];
    if old == NO_PIVOT { return; }
    for (var pivot = 0u; pivot < PIVOTS; pivot++) {
        if old_pivots[pivot] == old { pivots[pivot] = node; }
    }
}
