// One pass of a round of Boruvka's method, over one window of the edges. An edge's rank is the words of its weight's
// key and then its index. Each tree finds the least rank among the edges that leave it, a word in each pass, and then
// takes that edge.

struct Params {
    first_edge: u32,
    task: u32, // the word to find, or past them all to take the edge
}

var<uniform> params: Params;
var<storage> edges: array<vec2u>;
var<storage> weights: array<u32>; // an f32 for each edge, or the two words of a key
var<storage> trees: array<u32>;
var<storage, read_write> lightest: array<array<atomic<u32>, KEY_WORDS + 1u>>; // a rank for each tree
var<storage, read_write> taken: array<atomic<u32>>; // a bit for each edge
var<storage, read_write> changes: array<atomic<u32>>;

fn rank(index: u32, word: u32) -> u32 {
    if KEY_WORDS == 1u {
        if word == 0u { return key_of(bitcast<f32>(weights[index])); }
    }
    if KEY_WORDS == 2u {
        if word < 2u { return weights[2u * index + word]; }
    }
    return params.first_edge + index;
}

// An edge competes for the next word if it has the words that were found before.
fn compete(tree: u32, index: u32) {
    for (var word = 0u; word < params.task; word++) {
        if rank(index, word) != atomicLoad(&lightest[tree][word]) { return; }
    }
    let own = rank(index, params.task);
    if own < atomicLoad(&lightest[tree][params.task]) { atomicMin(&lightest[tree][params.task], own); }
}

fn each(index: u32) {
    let ends = vec2u(trees[edges[index].x], trees[edges[index].y]);
    if ends.x == ends.y { return; }
    let edge = params.first_edge + index;
    if params.task <= KEY_WORDS {
        compete(ends.x, index);
        compete(ends.y, index);
    } else if edge == atomicLoad(&lightest[ends.x][KEY_WORDS]) || edge == atomicLoad(&lightest[ends.y][KEY_WORDS]) {
        atomicOr(&taken[edge / 32u], 1u << (edge % 32u));
        atomicStore(&changes[0], 1u);
        unite(ends.x, ends.y);
        if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
    }
}
