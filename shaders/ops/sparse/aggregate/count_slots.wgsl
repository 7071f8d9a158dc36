// Counts the keys in each chunk of four slots. The first count is that of the rounds before, and the last is spare.

struct Params {
    is_first: u32,
}

var<uniform> params: Params;
var<storage> slots: array<vec4u>;
var<storage, read_write> places: array<u32>;

fn each(chunk: u32) {
    if chunk == 0u { places[0] = select(places[extent.count + 1u], 0u, params.is_first != 0u); }
    let keys = vec4u(slots[2u * chunk].xz, slots[2u * chunk + 1u].xz);
    places[chunk + 1u] = dot(min(keys, vec4u(1u)), vec4u(1u));
}
