// Each workgroup replaces one chunk of the values by its exclusive prefix sums.

struct Params {
    count: u32,
    chunk: u32,
}

alias Summand = u32;

var<uniform> params: Params;
var<storage, read_write> values: array<u32>;
var<storage> chunk_sums: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }

    // There are few chunks, so adding up the earlier ones here is cheaper than a dispatch that scans them.
    var earlier = 0u;
    for (var chunk = lane; chunk < group; chunk += 256u) { earlier += chunk_sums[chunk]; }
    var carry = workgroup_scan(earlier, lane).total;

    let end = min((group + 1u) * params.chunk, params.count);
    for (var tile = group * params.chunk; tile < end; tile += 1024u) {
        let first = tile + 4u * lane;
        var own = array<u32, 4>();
        for (var part = 0u; part < 4u; part++) {
            if first + part < end { own[part] = values[first + part]; }
        }
        let scanned = workgroup_scan(own[0] + own[1] + own[2] + own[3], lane);
        var sum = carry + scanned.before;
        for (var part = 0u; part < 4u; part++) {
            if first + part < end { values[first + part] = sum; }
            sum += own[part];
        }
        carry += scanned.total;
    }
}
