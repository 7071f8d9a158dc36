// Ends the job on the device, so the result does not depend on how many steps a batch holds.

var<uniform> largest_change: f32;

@compute @workgroup_size(1)
fn main() {
    if idle(0u) { return; }
    control.residual = largest_change;
    if largest_change < 1e-6 { control.stop = STOP_CONVERGED; }
}
