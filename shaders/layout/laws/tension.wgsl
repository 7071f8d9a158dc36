// For a law under which an edge of length d pulls with its weight, times its offset, times the law's `tension(d)`.

fn strengths_of(weights: vec4f) -> vec4f { return weights; }

fn pull_of(offset: Vec, weight: f32, radii: vec2f) -> Vec {
    if OVERLAP {
        let gap = length(offset) - radii.x - radii.y;
        return select(Vec(), offset * tension(gap), gap > 0.0);
    }
    return offset * tension(length(offset));
}
