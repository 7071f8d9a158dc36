// Combines one `Reduced` per thread of a workgroup of 256 with `combine`, in a fixed order.

const REDUCING_LANES = 256u;

var<workgroup> reduce_lanes: array<Reduced, REDUCING_LANES>;

fn workgroup_reduce(value: Reduced, lane: u32) -> Reduced {
    workgroupBarrier();
    reduce_lanes[lane] = value;
    workgroupBarrier();
    for (var quarter = 64u; quarter > 0u; quarter /= 4u) {
        if lane < quarter {
            let low = combine(reduce_lanes[lane], reduce_lanes[lane + quarter]);
            let high = combine(reduce_lanes[lane + 2u * quarter], reduce_lanes[lane + 3u * quarter]);
            reduce_lanes[lane] = combine(low, high);
        }
        workgroupBarrier();
    }
    return reduce_lanes[0];
}
