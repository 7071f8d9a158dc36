// One third of a step of blocked Floyd-Warshall, whose step `control.iteration` allows paths through that tile of
// nodes. The pivot tile closes over itself first. Then its row and column go through it, and then all other tiles.

struct Params {
    nodes: u32,
    task: u32,
}

const PIVOT = 0u;
const CROSS = 1u;

var<uniform> params: Params;
var<storage, read_write> distances: array<f32>;

var<workgroup> to_pivot: array<f32, TILE * TILE>;
var<workgroup> from_pivot: array<f32, TILE * TILE>;

// A thread has four rows of one column of a tile.
fn load(tile: vec2u, own: vec2u) -> vec4f {
    let at = TILE * tile + own;
    var values = vec4f(NO_PATH);
    for (var row = 0u; row < 4u; row++) {
        if max(at.x + row, at.y) < params.nodes { values[row] = distances[(at.x + row) * params.nodes + at.y]; }
    }
    return values;
}

fn share(own: vec2u, to: vec4f, onward: vec4f) {
    for (var row = 0u; row < 4u; row++) {
        to_pivot[(own.x + row) * TILE + own.y] = to[row];
        from_pivot[(own.x + row) * TILE + own.y] = onward[row];
    }
    workgroupBarrier();
}

fn through(own: vec2u, node: u32) -> vec4f {
    let first = own.x * TILE + node;
    let to = vec4f(to_pivot[first], to_pivot[first + TILE], to_pivot[first + 2u * TILE], to_pivot[first + 3u * TILE]);
    return to + from_pivot[node * TILE + own.y];
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let pivot = control.iteration;
    let side = (params.nodes + TILE - 1u) / TILE;
    var tile = vec2u(group / side, group % side);
    if params.task == PIVOT {
        tile = vec2u(pivot);
    } else if params.task == CROSS {
        tile = select(vec2u(pivot, tile.y), vec2u(tile.y, pivot), tile.x == 1u);
    }
    if u32(tile.x == pivot) + u32(tile.y == pivot) != 2u - params.task { return; }

    let own = vec2u(lane / TILE * 4u, lane % TILE);
    var best = load(tile, own);
    if params.task == PIVOT {
        for (var node = 0u; node < TILE; node++) {
            share(own, best, best);
            best = min(best, through(own, node));
            workgroupBarrier();
        }
    } else {
        share(own, load(vec2u(tile.x, pivot), own), load(vec2u(pivot, tile.y), own));
        for (var node = 0u; node < TILE; node++) { best = min(best, through(own, node)); }
    }
    let at = TILE * tile + own;
    for (var row = 0u; row < 4u; row++) {
        if max(at.x + row, at.y) < params.nodes { distances[(at.x + row) * params.nodes + at.y] = best[row]; }
    }
}
