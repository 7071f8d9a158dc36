// Part of every kernel: the job's control block, and the workgroup's place in its dispatch.

struct Control {
    iteration: u32, // steps completed
    done: u32,      // set between steps only, so a step always runs whole
    stop: u32,      // a kernel sets this to make the current step the last
    fault: u32,     // a kernel sets this to fail the job
    residual: f32,  // how far the job is from its end, for progress reports
    tally: u32,     // the schedule counts here, to notice work that was skipped
}

const STOP_CONVERGED = 1u;
const STOP_SETTLED = 2u;

const FAULT_LOOP_CUT = 1u;
const FAULT_NOT_FINITE = 2u;

struct Launch {
    groups: u32,
    width: u32,
    height: u32,
    when_done: u32,
}

var<uniform> launch: Launch;
// A copy of `control.done`. No barrier may follow a branch on writable storage, which `control` is to some kernels.
var<uniform> control_done: u32;

// One axis holds too few workgroups, so a dispatch is folded over all three.
fn group_index(id: vec3u) -> u32 {
    return id.x + launch.width * (id.y + launch.height * id.z);
}

// Whether the workgroup has nothing to do: it is padding from the fold, or the job has ended.
fn idle(group: u32) -> bool {
    return (group >= launch.groups) | (control_done > launch.when_done);
}
