// Tells the layout that its options or its anchors have changed. One that has not begun has nothing to go on from.

struct Params {
    heat: f32,
}

var<uniform> params: Params;
var<storage, read_write> state: State;

@compute @workgroup_size(1)
fn main() {
    if !idle(0u) && state.age > 0u { note_change(params.heat); }
}
