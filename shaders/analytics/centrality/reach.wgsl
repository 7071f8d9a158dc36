// One level of breadth-first search from 128 sources a slot.

const TAKES_UNCHANGED = false;
alias Gathered = vec4u;

fn is_own_stage() -> bool {
    return wave.stage == REACH;
}

fn open(slot: u32) -> u32 {
    return bits_of(~reached[2u * slot + wave.parity] != vec4u());
}

fn nothing() -> vec4u {
    return vec4u();
}

fn merge(a: vec4u, b: vec4u) -> vec4u {
    return a | b;
}

fn gather(sum: vec4u, sources: u32, changed: u32, arc: u32, other: u32) -> vec4u {
    return sum | reached[2u * other + wave.parity];
}

// What so many sources add in this level.
fn terms_of(count: vec4f) -> Doubles {
    if HARMONIC { return quotient(count, doubles_of(vec4f(f32(wave.level)))); }
    // Each product fits an f32.
    return plus(doubles_of(count * f32(wave.level & 0xffffu)), doubles_of(count * f32(wave.level & 0xffff0000u)));
}

fn settle(slot: u32, sources: u32, sum: vec4u) -> u32 {
    let before = reached[2u * slot + wave.parity];
    reached[2u * slot + 1u - wave.parity] = before | sum;
    if wave.level == 0u { return bits_of(before != vec4u()); }
    let fresh = sum & ~before;
    let count = dot(countOneBits(fresh), vec4u(1u));
    if count > 0u { tally(slot, terms_of(vec4f(f32(count))), count); }
    return bits_of(fresh != vec4u());
}
