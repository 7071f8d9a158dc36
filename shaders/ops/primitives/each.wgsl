// The entry point of a kernel that calls its `each(index)` once for every index.

struct Extent {
    count: u32,
}

var<uniform> extent: Extent;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = 256u * group + lane;
    if !idle(group) && index < extent.count { each(index); }
}
