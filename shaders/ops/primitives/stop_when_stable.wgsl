// Ends the plan after a step that changed at most `few` things.

struct Params {
    few: u32,
}

struct Changes {
    counting: u32,
    in_all: u32,
}

var<uniform> params: Params;
var<storage, read_write> changes: Changes;

@compute @workgroup_size(1)
fn main() {
    if idle(0u) { return; }
    if changes.counting <= params.few { control.stop = STOP_CONVERGED; }
    changes.in_all += min(changes.counting, ~changes.in_all);
    changes.counting = 0u;
}
