// One number from a vector or two, in a fixed order. Each workgroup folds a chunk of the elements or, in a second
// pass, of the first pass's results.

struct Params {
    count: u32,
    chunk: u32,
    x_offset: u32,
    x_stride: u32, // a negative stride wraps around
    y_offset: u32,
    y_stride: u32,
    result_offset: u32,
}

const DOT = 0u;
const ASUM = 1u;
const NRM2 = 2u;
const IAMAX = 3u;

// The bits of up to three sums, or for IAMAX a magnitude's bits and the complement of its index.
alias Reduced = vec4u;

// NRM2 sums huge, ordinary and tiny elements apart, each scaled so that their squares neither overflow nor vanish.
const HUGE = 0x1p40f;
const TINY = 0x1p-40f;
const SHRINK = 0x1p-82f;
const GROW = 0x1p86f;

var<uniform> params: Params;
var<storage> x: array<f32>;
var<storage> y: array<f32>;
var<storage, read_write> partials: array<Reduced>;
var<storage, read_write> result: array<u32>;

fn combine(a: Reduced, b: Reduced) -> Reduced {
    if ROUTINE == IAMAX { return select(a, b, (b.x > a.x) | ((b.x == a.x) & (b.y > a.y))); }
    return bitcast<Reduced>(bitcast<vec4f>(a) + bitcast<vec4f>(b));
}

fn term(index: u32) -> Reduced {
    let value = x[params.x_offset + index * params.x_stride];
    let size = abs(value);
    // Every NaN counts as the same magnitude, just above infinity.
    if ROUTINE == IAMAX { return Reduced(min(bitcast<u32>(value) & 0x7fffffffu, 0x7f800001u), ~index, 0u, 0u); }
    var sums = vec4f(size, 0f, 0f, 0f);
    if ROUTINE == DOT { sums.x = value * y[params.y_offset + index * params.y_stride]; }
    if ROUTINE == NRM2 {
        if size > HUGE { sums = vec4f(0f, size * SHRINK, 0f, 0f); }
        if size < TINY { sums = vec4f(0f, 0f, size * GROW, 0f); }
        sums *= sums;
    }
    return bitcast<Reduced>(sums);
}

fn norm(folded: Reduced) -> f32 {
    let sums = bitcast<vec4f>(folded);
    if folded.y != 0u { return length_of(sqrt(sums.y), sqrt(sums.x) * SHRINK) / SHRINK; }
    if folded.x != 0u { return length_of(sqrt(sums.x), sqrt(sums.z) / GROW); }
    return sqrt(sums.z) / GROW;
}

fn length_of(a: f32, b: f32) -> f32 {
    return sqrt(a * a + b * b);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let end = min((group + 1u) * params.chunk, params.count);
    var folded = Reduced();
    for (var index = group * params.chunk + lane; index < end; index += 256u) {
        if FIRST_PASS { folded = combine(folded, term(index)); } else { folded = combine(folded, partials[index]); }
    }
    folded = workgroup_reduce(folded, lane);
    if lane != 0u { return; }
    if LAST_PASS {
        if ROUTINE == NRM2 { folded.x = bitcast<u32>(norm(folded)); }
        if ROUTINE == IAMAX { folded.x = ~folded.y; }
        result[params.result_offset] = folded.x;
    } else {
        partials[group] = folded;
    }
}
