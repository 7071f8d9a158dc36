// A pull by d².

fn tension(d: f32) -> f32 { return max(d, params.floor); }

// An edge that is very short now soon will not be.
fn stiffness_of(d: f32) -> f32 { return 2.0 * tension(max(d, params.spacing)); }
