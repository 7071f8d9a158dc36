// In each step a query visits the next of its nearest cells.

struct Params {
    visits: u32,
}

var<uniform> params: Params;
var<storage> nearest_cells: array<Entry>;
var<storage, read_write> cells: array<u32>;

fn each(query: u32) {
    // The nearest tend to be at the end of a heap, and the sooner they come, the less the others have to offer.
    cells[query] = nearest_cells[(query + 1u) * params.visits - 1u - control.iteration].row;
}
