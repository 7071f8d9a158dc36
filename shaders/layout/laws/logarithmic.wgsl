// A pull by ln(1 + d).

// The series avoids the cancellation in 1 + d.
fn tension(d: f32) -> f32 { return select(log(1.0 + d) / d, 1.0 - d * (0.5 - d * (1.0 / 3.0 - 0.25 * d)), d < 0.05); }

fn stiffness_of(d: f32) -> f32 { return tension(d); }
