// One level of breadth-first search from 128 sources a slot.

const STAGE = REACH;
alias Gathered = vec4u;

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
    if changed == 0u { return sum; }
    return sum | reached[2u * other + wave.parity];
}

fn settle(slot: u32, sources: u32, sum: vec4u) -> u32 {
    let before = reached[2u * slot + wave.parity];
    reached[2u * slot + 1u - wave.parity] = before | sum;
    if wave.level == 0u { return bits_of(before != vec4u()); }
    let fresh = sum & ~before;
    let count = sum_of(vec4f(countOneBits(fresh)));
    let hops = f32(wave.level);
    if count > 0.0 { tally(slot, vec2f(select(count * hops, count / hops, HARMONIC), count)); }
    return bits_of(fresh != vec4u());
}
