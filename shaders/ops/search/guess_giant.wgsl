// The most frequent root among 256 nodes.

struct Params {
    count: u32,
}

var<uniform> params: Params;
var<storage> roots: array<u32>;
var<storage, read_write> giant: u32;

var<workgroup> sampled: array<u32, 256>;
var<workgroup> best: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    if idle(0u) { return; }
    let root = roots[hash(lane) % max(params.count, 1u)];
    sampled[lane] = root;
    if lane == 0u { atomicStore(&best, 0u); }
    workgroupBarrier();
    var alike = 0u;
    for (var other = 0u; other < 256u; other++) { alike += u32(sampled[other] == root); }
    atomicMax(&best, 256u * alike + lane);
    workgroupBarrier();
    if lane == atomicLoad(&best) % 256u { giant = root; }
}
