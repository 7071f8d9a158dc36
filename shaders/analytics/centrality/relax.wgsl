// One level of Bellman-Ford from four sources a slot. It works in place: where the distances end does not depend on
// how soon a thread sees another's.

const TAKES_UNCHANGED = false;
alias Gathered = vec4f;

fn is_own_stage() -> bool {
    return wave.stage == RELAX;
}

fn open(slot: u32) -> u32 {
    return 15u;
}

fn nothing() -> vec4f {
    return vec4f(UNREACHED);
}

fn merge(a: vec4f, b: vec4f) -> vec4f {
    return min(a, b);
}

fn gather(least: vec4f, sources: u32, changed: u32, arc: u32, other: u32) -> vec4f {
    return min(least, singles_of(along(distances_of(other, 0u), arc)));
}

fn settle(slot: u32, sources: u32, least: vec4f) -> u32 {
    let before = singles_of(distances_of(slot, 0u));
    if wave.level == 0u { return bits_of(before == vec4f()); }
    if any(least < before) { set_distances(slot, 0u, doubles_of(min(before, least))); }
    return bits_of(least < before);
}
