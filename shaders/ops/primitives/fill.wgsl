// values[i] = first + i * step, on the bits.

struct Params {
    count: u32,
    first: u32,
    step: u32,
}

var<uniform> params: Params;
var<storage, read_write> values: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    for (var part = 0u; part < 4u; part++) {
        let index = group * 1024u + part * 256u + lane;
        if index < params.count { values[index] = params.first + index * params.step; }
    }
}
