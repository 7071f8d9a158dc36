// One pass of a round of Boruvka's method, over one window of the edges. Each tree finds the least weight among the
// edges that leave it, then the first edge of that weight, and then takes that edge.

struct Params {
    first_edge: u32,
    task: u32,
}

const WEIGH = 0u;
const PICK = 1u;

var<uniform> params: Params;
var<storage> edges: array<vec2u>;
var<storage> weights: array<f32>;
var<storage> trees: array<u32>;
var<storage, read_write> lightest: array<array<atomic<u32>, 2>>; // for each tree, the key of a weight and an edge
var<storage, read_write> taken: array<atomic<u32>>; // a bit for each edge
var<storage, read_write> changes: array<atomic<u32>>;

fn lower(tree: u32, part: u32, value: u32) {
    if value < atomicLoad(&lightest[tree][part]) { atomicMin(&lightest[tree][part], value); }
}

fn each(index: u32) {
    let ends = vec2u(trees[edges[index].x], trees[edges[index].y]);
    if ends.x == ends.y { return; }
    let edge = params.first_edge + index;
    var key = 0u;
    if WEIGHTED { key = key_of(weights[index]); }
    if params.task == WEIGH {
        lower(ends.x, 0u, key);
        lower(ends.y, 0u, key);
    } else if params.task == PICK {
        if key == atomicLoad(&lightest[ends.x][0]) { lower(ends.x, 1u, edge); }
        if key == atomicLoad(&lightest[ends.y][0]) { lower(ends.y, 1u, edge); }
    } else if edge == atomicLoad(&lightest[ends.x][1]) || edge == atomicLoad(&lightest[ends.y][1]) {
        atomicOr(&taken[edge / 32u], 1u << (edge % 32u));
        atomicStore(&changes[0], 1u);
        unite(ends.x, ends.y);
        if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
    }
}
