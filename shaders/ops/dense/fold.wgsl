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

// The bits of up to three sums and of NRM2's greatest magnitude, or for IAMAX those of a magnitude and the complement
// of its index.
alias Reduced = vec4u;

const INFINITY = 0x7f800000u;
const ONE_EXPONENT = 0x800000u;

// NRM2 sums ordinary, huge and tiny elements apart, each scaled so that their squares neither overflow nor vanish. It
// sorts and scales them by their bits, since a compiler may merge two factors, and assume that all numbers are finite.
const HUGE = (127u + 40u) * ONE_EXPONENT;
const TINY = (127u - 40u) * ONE_EXPONENT;
const SHRINK = 82;
const GROW = 86;

var<uniform> params: Params;
var<storage> x: array<f32>;
var<storage> y: array<f32>;
var<storage, read_write> partials: array<Reduced>;
var<storage, read_write> result: array<u32>;

fn combine(a: Reduced, b: Reduced) -> Reduced {
    if ROUTINE == IAMAX { return select(a, b, (b.x > a.x) | ((b.x == a.x) & (b.y > a.y))); }
    return Reduced(bitcast<vec3u>(bitcast<vec3f>(a.xyz) + bitcast<vec3f>(b.xyz)), max(a.w, b.w));
}

fn term(index: u32) -> Reduced {
    let value = x[params.x_offset + index * params.x_stride];
    let size = bitcast<u32>(value) & 0x7fffffffu;
    // Every NaN counts as the same magnitude, just above infinity.
    if ROUTINE == IAMAX { return Reduced(min(size, INFINITY + 1u), ~index, 0u, 0u); }
    if ROUTINE == NRM2 { return square(size); }
    if ROUTINE == DOT {
        return Reduced(bitcast<u32>(value * y[params.y_offset + index * params.y_stride]), 0u, 0u, 0u);
    }
    return Reduced(size, 0u, 0u, 0u);
}

fn square(size: u32) -> Reduced {
    let shrunk = bitcast<f32>(size - u32(SHRINK) * ONE_EXPONENT);
    // The bits of a subnormal number count its multiples of 2^-149.
    let grown = select(bitcast<f32>(size + u32(GROW) * ONE_EXPONENT), f32(size) * 0x1p-63f, size < ONE_EXPONENT);
    let kind = vec3((size >= TINY) & (size <= HUGE), size > HUGE, size < TINY);
    let scaled = select(vec3f(), vec3f(bitcast<f32>(size), shrunk, grown), kind);
    return Reduced(bitcast<vec3u>(scaled * scaled), size);
}

// The bits of `value`, which is 0 or normal and not negative, times 2^`exponent`.
fn shifted(value: f32, exponent: i32) -> u32 {
    let bits = bitcast<u32>(value);
    let mantissa = bits % ONE_EXPONENT;
    let biased = i32(bits / ONE_EXPONENT) + exponent;
    if bits == 0u { return 0u; }
    if biased >= 255 { return INFINITY; }
    if biased > 0 { return u32(biased) * ONE_EXPONENT + mantissa; }
    return (((ONE_EXPONENT + mantissa) >> u32(min(-biased, 31))) + 1u) / 2u;
}

fn norm(folded: Reduced) -> u32 {
    let sums = bitcast<vec3f>(folded.xyz);
    if folded.w >= INFINITY { return folded.w; }
    if folded.w > HUGE { return shifted(sqrt(sums.y + bitcast<f32>(shifted(sums.x, -2 * SHRINK))), SHRINK); }
    if folded.w >= TINY { return bitcast<u32>(sqrt(sums.x + bitcast<f32>(shifted(sums.z, -2 * GROW)))); }
    return shifted(sqrt(sums.z), -GROW);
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
        if ROUTINE == NRM2 { folded.x = norm(folded); }
        if ROUTINE == IAMAX { folded.x = ~folded.y; }
        result[params.result_offset] = folded.x;
    } else {
        partials[group] = folded;
    }
}
