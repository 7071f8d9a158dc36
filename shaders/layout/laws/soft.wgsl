// A push by d times a sum of three powers of q = 1 / (1 + d² / core²).

struct Soft {
    per_core_squared: f32,
    far_term: f32,
    middle_term: f32,
    near_term: f32,
}

const POWERS = vec3f(1.5, 2.0, 3.0);

var<uniform> soft: Soft;

fn falloff(d2: f32) -> f32 {
    let root = inverseSqrt(1.0 + d2 * soft.per_core_squared);
    let q = root * root;
    return q * (root * soft.far_term + q * (soft.middle_term + q * soft.near_term));
}

// For `layout/laws/expansion/cartesian.wgsl`. The terms lack their common factor, which could underflow.
fn decay(d2: f32) -> vec2f {
    let root = inverseSqrt(1.0 + d2 * soft.per_core_squared);
    let q = root * root;
    let terms = vec3f(soft.far_term, root * soft.middle_term, root * q * soft.near_term);
    let sums = vec3f(dot(terms, vec3f(1.0)), dot(terms, POWERS), dot(terms, POWERS * (POWERS + 1.0)));
    return 2.0 * soft.per_core_squared * q * (sums.yz / max(sums.xy, vec2f(1e-30)));
}
