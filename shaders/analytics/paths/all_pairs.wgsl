// One third of a step of blocked Floyd-Warshall, whose step `control.iteration` allows paths through that tile of
// nodes. The pivot tile closes over itself first. Then its row and column go through it, and then all other tiles.

struct Params {
    nodes: u32,
    task: u32,
}

const PIVOT = 0u;
const CROSS = 1u;
// The f32 sum of two high words is within this factor of the whole sum, and so is one high word of its number.
const MARGIN = 1.0 + 1.0 / 2097152.0;

var<uniform> params: Params;
var<storage, read_write> high_words: array<u32>;
var<storage, read_write> low_words: array<u32>;

// A thread has four rows of one column of a tile. So `to` has four rows in each element, and `from` has one.
var<workgroup> to_high: array<vec4u, TILE * TILE / 4u>;
var<workgroup> to_low: array<vec4u, TILE * TILE / 4u>;
var<workgroup> from_high: array<u32, TILE * TILE>;
var<workgroup> from_low: array<u32, TILE * TILE>;

// A path whose high words add up to this is no shorter than the best.
var<private> limit: vec4f;

fn limit_of(best: Doubles) -> vec4f {
    return min(singles_of(best) * MARGIN, vec4f(NO_PATH));
}

fn load(tile: vec2u, own: vec2u) -> Doubles {
    let at = TILE * tile + own;
    var values = doubles_of(vec4f(NO_PATH));
    for (var row = 0u; row < 4u; row++) {
        if max(at.x + row, at.y) < params.nodes {
            let place = (at.x + row) * params.nodes + at.y;
            let is_row = vec4u(0u, 1u, 2u, 3u) == vec4u(row);
            values.high = select(values.high, vec4u(high_words[place]), is_row);
            if DOUBLE { values.low = select(values.low, vec4u(low_words[place]), is_row); }
        }
    }
    return values;
}

fn share(own: vec2u, to: Doubles, onward: Doubles) {
    to_high[own.x / 4u * TILE + own.y] = to.high;
    if DOUBLE { to_low[own.x / 4u * TILE + own.y] = to.low; }
    for (var row = 0u; row < 4u; row++) {
        from_high[(own.x + row) * TILE + own.y] = onward.high[row];
        if DOUBLE { from_low[(own.x + row) * TILE + own.y] = onward.low[row]; }
    }
    workgroupBarrier();
}

// The high words rule out nearly every path, so the low ones are seldom read.
fn through(best: Doubles, own: vec2u, node: u32) -> Doubles {
    let to = own.x / 4u * TILE + node;
    let onward = node * TILE + own.y;
    let rough = bitcast<vec4f>(to_high[to]) + bitcast<f32>(from_high[onward]);
    if DOUBLE {
        if !any(rough < limit) { return best; }
        let second = Doubles(vec4u(from_high[onward]), vec4u(from_low[onward]));
        let better = lesser(best, plus(Doubles(to_high[to], to_low[to]), second));
        limit = limit_of(better);
        return better;
    }
    return doubles_of(min(singles_of(best), rough));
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
    let before = load(tile, own);
    var best = before;
    limit = limit_of(best);
    if params.task == PIVOT {
        for (var node = 0u; node < TILE; node++) {
            share(own, best, best);
            best = through(best, own, node);
            workgroupBarrier();
        }
    } else {
        share(own, load(vec2u(tile.x, pivot), own), load(vec2u(pivot, tile.y), own));
        for (var node = 0u; node < TILE; node++) { best = through(best, own, node); }
    }
    if all(is_equal(best, before)) { return; }
    let at = TILE * tile + own;
    for (var row = 0u; row < 4u; row++) {
        if max(at.x + row, at.y) < params.nodes {
            high_words[(at.x + row) * params.nodes + at.y] = best.high[row];
            if DOUBLE { low_words[(at.x + row) * params.nodes + at.y] = best.low[row]; }
        }
    }
}
