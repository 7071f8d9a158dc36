// A copy as a kernel, which unlike the device's own copy stops when the job is done.

struct Params {
    count: u32,
    source_first: u32,
    destination_first: u32,
}

var<uniform> params: Params;
var<storage> source: array<u32>;
var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    for (var part = 0u; part < 4u; part++) {
        let index = group * 1024u + part * 256u + lane;
        if index < params.count { destination[params.destination_first + index] = source[params.source_first + index]; }
    }
}
