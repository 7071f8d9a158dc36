// Each workgroup combines one chunk of the values.

struct Params {
    count: u32,
    chunk: u32,
}

var<uniform> params: Params;
var<storage> values: array<Reduced>;
var<storage, read_write> results: array<Reduced>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let end = min((group + 1u) * params.chunk, params.count);
    var result = IDENTITY;
    for (var index = group * params.chunk + lane; index < end; index += 256u) {
        result = combine(result, values[index]);
    }
    result = workgroup_reduce(result, lane);
    if lane == 0u { results[group] = result; }
}
