// The schedule's own changes to a job's control block.

struct Params {
    action: u32,
}

const END_STEP = 0u;
const NEXT_PHASE = 2u;
const TALLY = 3u; // any other action wakes the job where it is

var<uniform> params: Params;
var<storage, read_write> done_copy: u32; // `control_done` to all other kernels

@compute @workgroup_size(1)
fn main() {
    if params.action == END_STEP || params.action == TALLY { control.tally++; }
    if params.action == TALLY { return; }
    if params.action == END_STEP {
        if control.done == 0u { control.iteration++; }
    } else {
        control.stop = 0u;
        if params.action == NEXT_PHASE { control.iteration = 0u; }
    }
    control.done = u32((control.stop | control.fault) != 0u);
    done_copy = control.done;
}
