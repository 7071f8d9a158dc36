// One level of Bellman-Ford on distances of two words. Those could be seen half written, so a level reads one parity
// and writes the other.

const TAKES_UNCHANGED = false;
alias Gathered = Doubles;

fn is_own_stage() -> bool {
    return wave.stage == RELAX;
}

fn open(slot: u32) -> u32 {
    return 15u;
}

fn nothing() -> Doubles {
    return doubles_of(vec4f(UNREACHED));
}

fn merge(a: Doubles, b: Doubles) -> Doubles {
    return lesser(a, b);
}

fn gather(least: Doubles, sources: u32, changed: u32, arc: u32, other: u32) -> Doubles {
    return lesser(least, along(distances_of(other, wave.parity), arc));
}

fn settle(slot: u32, sources: u32, least: Doubles) -> u32 {
    if wave.level == 0u { return bits_of(distances_of(slot, 0u).high == vec4u()); }
    // The other parity lacks what the last level changed here.
    let is_behind = (changes_at(slot >> shape.slot_bits, slot & ((1u << shape.slot_bits) - 1u)) & 15u) != 0u;
    if !is_behind && all(least.high == nothing().high) { return 0u; }
    let before = distances_of(slot, wave.parity);
    let falls = bits_of(is_less(least, before));
    if is_behind || falls != 0u { set_distances(slot, 1u - wave.parity, lesser(before, least)); }
    return falls;
}
