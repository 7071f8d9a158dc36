// Adds each key to its bin. Integer sums do not depend on their order.

struct Params {
    count: u32,
    bins: u32,
}

const LOCAL_BINS = 2048u;
const PER_THREAD = 8u;

var<uniform> params: Params;
var<storage> keys: array<u32>;
var<storage, read_write> counts: array<atomic<u32>>;

// With few bins, all threads would queue at the same few addresses of device memory.
var<workgroup> local_counts: array<atomic<u32>, LOCAL_BINS>;

fn add(bin: u32, count: u32) {
    if count == 0u || bin >= params.bins { return; }
    if params.bins <= LOCAL_BINS { atomicAdd(&local_counts[bin], count); } else { atomicAdd(&counts[bin], count); }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let local_bins = select(0u, params.bins, params.bins <= LOCAL_BINS);
    for (var bin = lane; bin < local_bins; bin += 256u) { atomicStore(&local_counts[bin], 0u); }
    workgroupBarrier();

    // Keys often come sorted, so a run of equal ones is added at once.
    let first = (group * 256u + lane) * PER_THREAD;
    var run_key = 0u;
    var run = 0u;
    for (var index = first; index < min(first + PER_THREAD, params.count); index++) {
        let key = keys[index];
        if key != run_key {
            add(run_key, run);
            run_key = key;
            run = 0u;
        }
        run++;
    }
    add(run_key, run);

    workgroupBarrier();
    for (var bin = lane; bin < local_bins; bin += 256u) {
        let count = atomicLoad(&local_counts[bin]);
        if count > 0u { atomicAdd(&counts[bin], count); }
    }
}
