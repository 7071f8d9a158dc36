// For exponents from -126 to 127. Drivers make `ldexp` many times slower.
fn power_of_two(exponent: vec4i) -> vec4f {
    return bitcast<vec4f>((exponent + 127) << vec4u(23u));
}
