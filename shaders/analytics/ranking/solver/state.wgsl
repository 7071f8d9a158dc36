// What the kernels of the linear solver share.

struct State {
    step: f32, // how far the next descent goes
    rho: f32, // the probe times the residual
    alpha: f32,
    omega: f32,
    beta: f32,
    least: f32, // the smallest residual so far
    least_at: u32,
    improved: u32, // this step has found it
}

struct Sums {
    products: vec4f,
    peak: f32,
}

alias Reduced = Sums;

fn combine(a: Sums, b: Sums) -> Sums {
    return Sums(a.products + b.products, max(a.peak, b.peak));
}

// BiCGStab's shadow residual. The usual one, the first residual, soon breaks down in f32.
fn shadow(slot: u32, seed: u32) -> f32 {
    return f32(hash_pair(slot, seed) >> 8u) / 16777216.0 - 0.5;
}
