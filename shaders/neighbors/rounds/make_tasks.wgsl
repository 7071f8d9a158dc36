// A task for each tile of a cell's visitors. Those left over get no queries.

struct Params {
    cells: u32,
    tile: u32,
}

var<uniform> params: Params;
var<storage> first_visitors: array<u32>;
var<storage> first_tasks: array<u32>;
var<storage> first_members: array<u32>;
var<storage, read_write> tasks: array<Task>;

fn each(task: u32) {
    var cell = 0u;
    for (var step = 1u << firstLeadingBit(params.cells); step > 0u; step /= 2u) {
        if cell + step < params.cells && first_tasks[cell + step] <= task { cell += step; }
    }
    let end = first_visitors[cell + 1u];
    let first = min(first_visitors[cell] + (task - first_tasks[cell]) * params.tile, end);
    let members = first_members[cell];
    tasks[task] = Task(first, min(end - first, params.tile), members, first_members[cell + 1u] - members, 0u);
}
