// The decay of a field of d / |d|^POWER, for `cartesian.wgsl`.

fn decay(d2: f32) -> vec2f { return vec2f(POWER, POWER + 2.0) * (1.0 / max(d2, law.floor_squared)); }
