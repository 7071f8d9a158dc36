// What the three kernels of a radix pass share. A pass sorts by one 8-bit digit, a tile to a workgroup.

struct Params {
    count: u32,
    tiles: u32,
    shift: u32,
}

const PER_THREAD = TILE / 256u;

var<uniform> params: Params;

fn digit_of(key: u32) -> u32 {
    return (key >> params.shift) & 255u;
}
