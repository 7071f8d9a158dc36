// Numbers from 0 up with a mantissa of 56 bits, four at a time. `high` is an f32, and `low` goes on where its mantissa
// ends. They are added as integers, which no compiler may rearrange, and their order is that of their bits.

struct Doubles {
    high: vec4u,
    low: vec4u,
}

fn doubles_of(values: vec4f) -> Doubles {
    return Doubles(bitcast<vec4u>(values), vec4u());
}

fn singles_of(values: Doubles) -> vec4f {
    return bitcast<vec4f>(values.high);
}

fn is_less(a: Doubles, b: Doubles) -> vec4<bool> {
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

fn is_equal(a: Doubles, b: Doubles) -> vec4<bool> {
    return (a.high == b.high) & (a.low == b.low);
}

fn select_doubles(no: Doubles, yes: Doubles, flags: vec4<bool>) -> Doubles {
    return Doubles(select(no.high, yes.high, flags), select(no.low, yes.low, flags));
}

fn lesser(a: Doubles, b: Doubles) -> Doubles {
    return select_doubles(a, b, is_less(b, a));
}

// The sum of the bits, as integers of two words.
fn add_bits(a: Doubles, b: Doubles) -> Doubles {
    let low = a.low + b.low;
    return Doubles(a.high + b.high + vec4u(low < a.low), low);
}

// For `count` under 32.
fn shift_bits(bits: Doubles, count: vec4u) -> Doubles {
    return Doubles(bits.high >> count, (bits.low >> count) | ((bits.high << vec4u(1u)) << (31u - count)));
}

// Bits past the 56th are dropped.
fn plus(a: Doubles, b: Doubles) -> Doubles {
    let large = select_doubles(a, b, a.high < b.high);
    let small = select_doubles(b, a, a.high < b.high);
    let exponent = large.high >> vec4u(23u);
    let gap = min(exponent - (small.high >> vec4u(23u)), vec4u(63u));
    let top = select((small.high & vec4u(0x7fffffu)) | vec4u(0x800000u), vec4u(), small.high == vec4u());
    let mantissa = select_doubles(Doubles(top, small.low), Doubles(vec4u(), top), gap >= vec4u(32u));
    let sum = add_bits(large, shift_bits(mantissa, gap & vec4u(31u)));
    // What lies past the next power of two counts half, since that has a larger exponent.
    let next = (exponent + 1u) << vec4u(23u);
    return select_doubles(sum, shift_bits(Doubles(sum.high + next, sum.low), vec4u(1u)), sum.high >= next);
}
