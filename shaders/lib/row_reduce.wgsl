// Combines `term(row, arc, neighbor)` over each row with `combine`, in a fixed order. It needs lib/tiers.

var<storage> neighbors: array<u32>;

var<workgroup> row_lanes: array<Reduced, 256>;
var<workgroup> row_lane_count: u32;

// Four arcs at a time, with no branch between their loads, so that these overlap.
fn reduce_four(share: Share, first: u32) -> Reduced {
    let arcs = first + share.lanes * vec4u(0u, 1u, 2u, 3u);
    let within = clamp(arcs, vec4u(share.first), vec4u(share.end - 1u));
    let others = vec4u(neighbors[within.x], neighbors[within.y], neighbors[within.z], neighbors[within.w]);
    let terms = vec4(
        term(share.row, within.x, others.x),
        term(share.row, within.y, others.y),
        term(share.row, within.z, others.z),
        term(share.row, within.w, others.w),
    );
    let kept = select(vec4(IDENTITY), terms, arcs == within);
    return combine(combine(kept.x, kept.y), combine(kept.z, kept.w));
}

// The row's result is in its first lane. Every thread of the workgroup must call this.
fn reduce_row(share: Share, lane: u32) -> Reduced {
    // To a compiler all of a share depends on the lane, and so may not decide how many barriers there are.
    if lane == 0u { row_lane_count = share.lanes; }
    return reduce_row_with(workgroupUniformLoad(&row_lane_count), share, lane);
}

// The same with two barriers fewer, for a caller that has `lanes` from `tier_of`.
fn reduce_row_with(lanes: u32, share: Share, lane: u32) -> Reduced {
    var result = IDENTITY;
    let stride = 4u * share.lanes;
    // Loads that start on a multiple of the lanes touch fewer cache lines.
    var first = select(share.end, (share.first & ~(share.lanes - 1u)) + share.lane, share.first < share.end);
    // A hub is summed in runs, since one long f32 sum drifts.
    while first < share.end {
        let end = min(share.end, first + 32u * stride);
        var run = IDENTITY;
        for (; first < end; first += stride) { run = combine(run, reduce_four(share, first)); }
        result = combine(result, run);
    }
    for (var gap = 1u; gap < lanes; gap *= 8u) {
        if (lane & (gap - 1u)) == 0u { row_lanes[lane] = result; }
        workgroupBarrier();
        let span = min(8u * gap, lanes);
        // FXC refuses the next round's barrier if this loop is inside the branch.
        for (var other = gap; other < span; other += gap) {
            if (lane & (span - 1u)) == 0u { result = combine(result, row_lanes[lane + other]); }
        }
    }
    return result;
}
