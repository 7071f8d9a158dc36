// `lib/workgroup_reduce.wgsl` for a software driver, where a workgroup that is one vector has the cheapest barriers.

const REDUCING_LANES = 8u;

var<workgroup> reduce_lanes: array<Reduced, REDUCING_LANES>;

fn workgroup_reduce(value: Reduced, lane: u32) -> Reduced {
    workgroupBarrier();
    reduce_lanes[lane] = value;
    workgroupBarrier();
    var result = reduce_lanes[0];
    for (var other = 1u; other < REDUCING_LANES; other++) { result = combine(result, reduce_lanes[other]); }
    return result;
}
