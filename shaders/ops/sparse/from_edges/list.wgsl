// Lists the arcs that a piece of the edges has on one side, or counts them in their rows.

struct Params {
    first_edge: u32,
    edge_count: u32, // in the piece
    node_count: u32, // and the row of an arc that is left out
    is_reversed: u32,
    skips_loops: u32,
    counts: u32,
}

var<uniform> params: Params;
var<storage> ends: array<u32>; // both of each edge, or if `BY_SOURCE` only its target
var<storage> source_offsets: array<u32>;
var<storage, read_write> rows: array<u32>;
var<storage, read_write> far_ends: array<u32>;
var<storage, read_write> degrees: array<atomic<u32>>;

fn ends_of(index: u32) -> vec2u {
    if BY_SOURCE {
        var within = vec2u(0u, params.node_count);
        while within.y - within.x > 1u {
            let middle = within.x + (within.y - within.x) / 2u;
            if source_offsets[middle] <= params.first_edge + index { within.x = middle; } else { within.y = middle; }
        }
        return vec2u(within.x, ends[index]);
    }
    return vec2u(ends[2u * index], ends[2u * index + 1u]);
}

fn each(index: u32) {
    var arc = vec2u(params.node_count);
    if index < params.edge_count {
        let edge = ends_of(index);
        if params.skips_loops == 0u || edge.x != edge.y { arc = select(edge, edge.yx, params.is_reversed == 1u); }
    }
    if params.counts == 0u {
        rows[index] = arc.x;
        far_ends[index] = arc.y;
    } else if arc.x < params.node_count {
        atomicAdd(&degrees[arc.x], 1u);
    }
}
