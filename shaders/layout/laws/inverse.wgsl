// A push by 1/d.

fn falloff(d2: f32) -> f32 {
    return 1.0 / max(d2, law.floor_squared);
}
