// The push between discs whose radii add up to `contact`: the law acts across the gap, and overlap pushes hard.

fn disc_falloff(d2: f32, contact: f32) -> f32 {
    if SOFT { return falloff(d2) + contact_falloff(d2); }
    if !OVERLAP { return falloff(d2); }
    let gap = sqrt(d2) - contact;
    return select(falloff(gap * gap), 100.0, gap < 0.0);
}
