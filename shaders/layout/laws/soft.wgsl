// A push by d times a sum of powers of 1 / (1 + d² / core²).

struct Soft {
    per_core_squared: f32,
    t1: f32,
    t15: f32,
    t2: f32,
    t3: f32,
}

var<uniform> soft: Soft;

fn falloff(d2: f32) -> f32 {
    let root = inverseSqrt(1.0 + d2 * soft.per_core_squared);
    let q = root * root;
    return q * (soft.t1 + root * soft.t15 + q * (soft.t2 + q * soft.t3));
}

// For `layout/laws/expansion/cartesian.wgsl`.
fn decay(d2: f32) -> vec2f {
    let root = inverseSqrt(1.0 + d2 * soft.per_core_squared);
    let q = root * root;
    let terms = vec4f(soft.t1, root * soft.t15, q * soft.t2, q * q * soft.t3);
    let sums = vec3f(dot(terms, vec4f(1.0)), dot(terms, vec4f(1.0, 1.5, 2.0, 3.0)), dot(terms, vec4f(2.0, 3.75, 6.0, 12.0)));
    return 2.0 * soft.per_core_squared * q * sums.yz / max(sums.xy, vec2f(1e-30));
}
