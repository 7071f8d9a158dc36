// Runs before and after an app's own force, and ties the nodes whose force that has changed, so that packing leaves them.

struct Params {
    compares: u32,
}

var<uniform> params: Params;
var<storage> node: array<u32>;
var<storage> force: array<Vec>;
var<storage, read_write> hashes: array<u32>;
var<storage, read_write> state: State;

fn each(slot: u32) {
    // The two zeros are one force.
    let now = widen(force[slot]);
    let bits = select(bitcast<vec3u>(now), vec3u(), now == vec3f());
    let hashed = hash_pair(hash_pair(bits.x, bits.y), bits.z);
    if params.compares == 1u && hashes[slot] != hashed { tie(node[slot], ALL_AXES); }
    hashes[slot] = hashed;
    if slot == 0u { state.packing = max(state.packing, PACKS_ALONG); }
}
