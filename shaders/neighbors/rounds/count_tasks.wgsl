// Finds each cell's visitors, and how many tiles they fill. One more cell marks the end.

struct Params {
    queries: u32,
    tile: u32,
}

var<uniform> params: Params;
var<storage> sorted_cells: array<u32>;
var<storage, read_write> first_visitors: array<u32>;
var<storage, read_write> first_tasks: array<u32>;

fn first_visitor(cell: u32) -> u32 {
    var range = vec2u(0u, params.queries);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), sorted_cells[middle] < cell);
    }
    return range.x;
}

fn each(cell: u32) {
    let first = first_visitor(cell);
    first_visitors[cell] = first;
    first_tasks[cell] = (first_visitor(cell + 1u) - first + params.tile - 1u) / params.tile;
}
