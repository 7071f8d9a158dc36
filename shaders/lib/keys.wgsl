// Values as `u32` keys, which atomics can compare.

const NONE = 0xffffffffu;

// Keys are in the order of their floats.
fn key_of(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, value < 0.0);
}

fn float_of(key: u32) -> f32 {
    return bitcast<f32>(select(key & 0x7fffffffu, ~key, key < 0x80000000u));
}
