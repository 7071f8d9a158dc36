// Stateless random numbers, so that a draw depends on what it is for and not on which thread makes it.

fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

fn hash_pair(a: u32, b: u32) -> u32 {
    return hash(hash(a + 0x9e3779b9u) ^ b);
}

// Uniform in the cube from -1 to 1.
fn hashed_point(seed: u32) -> vec3f {
    let bits = vec3u(hash_pair(seed, 0u), hash_pair(seed, 1u), hash_pair(seed, 2u));
    return (vec3f(bits >> vec3u(9u)) + 0.5) / 4194304.0 - 1.0;
}
