// The size and the first node of each label. A workgroup counts its first node's label apart, since one label often
// has most of the nodes.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage> labels: array<u32>;
var<storage, read_write> sizes: array<atomic<u32>>;
var<storage, read_write> firsts: array<atomic<u32>>;

var<workgroup> alike: atomic<u32>;

fn add(label: u32, node: u32, size: u32) {
    atomicAdd(&sizes[label], size);
    if node < atomicLoad(&firsts[label]) { atomicMin(&firsts[label], node); }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    if lane == 0u { atomicStore(&alike, 0u); }
    workgroupBarrier();
    let first = group * PER_GROUP;
    let usual = labels[first];
    var own = 0u;
    for (var node = first + lane; node < min(first + PER_GROUP, params.count); node += 256u) {
        let label = labels[node];
        if label == usual { own++; } else { add(label, node, 1u); }
    }
    atomicAdd(&alike, own);
    workgroupBarrier();
    if lane == 0u { add(usual, first, atomicLoad(&alike)); }
}
