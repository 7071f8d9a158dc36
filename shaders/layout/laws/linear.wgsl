// A pull by d.

fn tension(d: f32) -> f32 { return 1.0; }

fn stiffness_of(d: f32) -> f32 { return 1.0; }
