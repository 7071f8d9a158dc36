// The entry point of a kernel that visits the arcs of all wanted rows.

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    sweep_rows(256u * group + lane, 256u * launch.groups);
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
