// An arc's strength as a whole number, which is 0 only if it does not pull at all.

struct Counting {
    quantum: f32,
}

var<uniform> counting: Counting;

fn count_of(arc: u32) -> u32 {
    if COUNTED {
        return weights[arc];
    } else if WEIGHS {
        let strength = strength_of(arc);
        return max(u32(strength / counting.quantum), u32(strength > 0.0));
    } else {
        return 1u;
    }
}
