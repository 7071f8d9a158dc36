// A push by 1/d².

fn falloff(d2: f32) -> f32 {
    let inverse = inverseSqrt(max(d2, law.floor_squared));
    return inverse * inverse * inverse;
}
