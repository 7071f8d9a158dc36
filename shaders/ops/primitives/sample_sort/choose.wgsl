// Ranks a sample of the pairs by counting, and keeps evenly spaced ones to split the buckets. A workgroup ranks 32
// samples, with eight lanes for each.

const CHUNK = 2048u;

var<storage> keys: array<u32>;
var<storage, read_write> splitters: array<vec2u>; // the least pair of each bucket; the first is never read
var<storage, read_write> sizes: array<u32>;

var<workgroup> chunk: array<u32, CHUNK>;
var<workgroup> ranks: array<atomic<u32>, 32>;

// One from each stretch of the input, so that no period in it can bias them.
fn index_of(sample: u32) -> u32 {
    let shift = countTrailingZeros(params.buckets * OVERSAMPLING);
    let ends = vec2u(sample, sample + 1u);
    let bounds = ends * (params.count >> shift) + ((ends * extractBits(params.count, 0u, shift)) >> vec2u(shift));
    return min(bounds.x + (((hash(sample) >> 16u) * (bounds.y - bounds.x)) >> 16u), params.count - 1u);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let samples = params.buckets * OVERSAMPLING;
    let own = group * 32u + lane % 32u;
    let key = keys[index_of(own)];
    if lane < 32u { atomicStore(&ranks[lane], 0u); }
    var rank = 0u;
    for (var first = 0u; first < samples; first += CHUNK) {
        workgroupBarrier();
        var loaded: array<u32, CHUNK / 256u>;
        for (var part = 0u; part < CHUNK / 256u; part++) { loaded[part] = keys[index_of(first + part * 256u + lane)]; }
        for (var part = 0u; part < CHUNK / 256u; part++) { chunk[part * 256u + lane] = loaded[part]; }
        workgroupBarrier();
        for (var block = lane / 32u * 32u; block < min(CHUNK, samples - first); block += 256u) {
            // Equal keys go by their samples' order, which is that of their indices.
            if first + block < group * 32u {
                for (var other = 0u; other < 32u; other++) { rank += u32(chunk[block + other] <= key); }
            } else {
                for (var other = 0u; other < 32u; other++) { rank += u32(chunk[block + other] < key); }
            }
            if first + block == group * 32u {
                for (var other = 0u; other < lane % 32u; other++) { rank += u32(chunk[block + other] == key); }
            }
        }
    }
    atomicAdd(&ranks[lane % 32u], rank);
    workgroupBarrier();
    rank = atomicLoad(&ranks[lane % 32u]);
    if lane < 32u && rank % OVERSAMPLING == 0u {
        splitters[rank / OVERSAMPLING] = vec2u(key, index_of(own));
        sizes[rank / OVERSAMPLING] = 0u;
    }
}
