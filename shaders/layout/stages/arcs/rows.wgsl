// Shares the rows among threads by degree tier. Slots are ordered by tier, so one dispatch covers all of them.

struct Tiers {
    count: u32,
    huge_end: u32, // rows that get a workgroup each
    large_end: u32, // 32 lanes each
    medium_end: u32, // 8 lanes each; the rest get one
    first_four: u32, // the window of the copy that is bound
    end_four: u32,
}

struct Share {
    slot: u32, // `tiers.count` if there is no row for this thread
    lane: u32,
    lanes: u32,
}

// A row's fours, counted from the start of the window.
struct Span {
    first: u32,
    end: u32,
    origin: u32, // where the whole row starts; it wraps if that is in an earlier window
}

var<uniform> tiers: Tiers;
var<storage> row_start: array<u32>; // in fours: rows are padded with arcs to their own node

fn span_of(slot: u32) -> Span {
    let row = vec2u(row_start[slot], row_start[slot + 1u]);
    if WINDOWED {
        let within = clamp(row, vec2u(tiers.first_four), vec2u(tiers.end_four)) - tiers.first_four;
        return Span(within.x, within.y, row.x - tiers.first_four);
    }
    return Span(row.x, row.y, row.x);
}

fn share_of(group: u32, lane: u32) -> Share {
    var span = vec3u(0u, tiers.count, 0u); // first slot, end, log2 of the lanes
    var in_tier = group;
    if TIERED {
        let large = tiers.huge_end;
        let medium = large + (tiers.large_end - tiers.huge_end + 7u) / 8u;
        let small = medium + (tiers.medium_end - tiers.large_end + 31u) / 32u;
        if group >= small {
            span = vec3u(tiers.medium_end, tiers.count, 0u);
            in_tier -= small;
        } else if group >= medium {
            span = vec3u(tiers.large_end, tiers.medium_end, 3u);
            in_tier -= medium;
        } else if group >= large {
            span = vec3u(tiers.huge_end, tiers.large_end, 5u);
            in_tier -= large;
        } else {
            span = vec3u(0u, tiers.huge_end, 8u);
        }
    }
    let slot = span.x + (in_tier << (8u - span.z)) + (lane >> span.z);
    return Share(select(tiers.count, slot, slot < span.y), lane & ((1u << span.z) - 1u), 1u << span.z);
}
