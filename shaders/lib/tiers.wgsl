// Shares sparse rows among threads, for one window of their arcs. A workgroup finds its degree tier from its index,
// so one dispatch covers all tiers.

struct Window {
    first_arc: u32,
    end_arc: u32,
    last_start: u32, // the last offset at which a row of this window can start
    tiers: array<vec4u, TIERS>, // first workgroup, first place in the order, end place, log2 of the lanes of a row
}

// One thread's part of a row.
struct Share {
    row: u32,
    first: u32, // the row's arcs in this window, counted from the start of the window
    end: u32,
    lane: u32,
    lanes: u32, // the same for the whole workgroup
    writes: bool, // this thread is the one that writes the row's result
    continues: bool, // the row began in an earlier window
}

var<uniform> window: Window;
var<storage> order: array<u32>;
var<storage> offsets: array<u32>;

fn tier_of(group: u32) -> vec4u {
    var tier = window.tiers[0];
    for (var next = 1u; next < TIERS; next++) {
        if group >= window.tiers[next].x { tier = window.tiers[next]; }
    }
    return tier;
}

fn share_of(group: u32, lane: u32) -> Share {
    return share_in_tier(tier_of(group), group, lane);
}

fn share_in_tier(tier: vec4u, group: u32, lane: u32) -> Share {
    var share = Share();
    share.lanes = 1u << tier.w;
    share.lane = lane & (share.lanes - 1u);
    let place = tier.y + ((group - tier.x) << (8u - tier.w)) + (lane >> tier.w);
    if place < tier.z {
        share.row = place;
        if ORDERED { share.row = order[place]; }
        let first = offsets[share.row];
        let end = offsets[share.row + 1u];
        share.first = clamp(first, window.first_arc, window.end_arc) - window.first_arc;
        share.end = clamp(end, window.first_arc, window.end_arc) - window.first_arc;
        share.continues = first < window.first_arc;
        share.writes = (share.lane == 0u) & select(first <= window.last_start, share.end > 0u, share.continues);
    }
    return share;
}
