// The factors of a tile of scores: queries as A and members as B, each scaled and centred on its way in.
//
// A score is |b|² / 2 - a·b, which orders the members as their distances from a do. With DIFFERENCES it is |a - b|², at
// twice the cost and with no cancellation.

const A_ALONG_DEPTH = true;
const B_ALONG_DEPTH = true;
const FOUR = vec4u(0u, 1u, 2u, 3u);

var<storage> query_values: array<f32>;
var<storage> query_fours: array<vec4f>;
var<storage> member_values: array<f32>;
var<storage> member_fours: array<vec4f>;
var<storage> center: array<vec4f>;

// The four points that this thread fetches: where their values start, and their scales.
var<private> starts: vec4u;
var<private> scales: vec4f;
var<private> fetched_center: vec4f;

fn depths_from(k: u32, at_edge: bool) -> vec4u {
    return select(k + FOUR, min(k + FOUR, vec4u(params.depth - 1u)), at_edge);
}

fn query_line(start: u32, depths: vec4u) -> vec4f {
    if VECTOR_LOADS {
        return query_fours[(start + depths.x) / 4u];
    } else {
        let at = start + depths;
        return vec4f(query_values[at.x], query_values[at.y], query_values[at.z], query_values[at.w]);
    }
}

fn member_line(start: u32, depths: vec4u) -> vec4f {
    if VECTOR_LOADS {
        return member_fours[(start + depths.x) / 4u];
    } else {
        let at = start + depths;
        return vec4f(member_values[at.x], member_values[at.y], member_values[at.z], member_values[at.w]);
    }
}

fn a_lines(row: u32, depths: vec4u) -> mat4x4f {
    if !DIFFERENCES { fetched_center = center[depths.x / 4u]; }
    return mat4x4f(
        query_line(starts.x, depths), query_line(starts.y, depths),
        query_line(starts.z, depths), query_line(starts.w, depths),
    );
}

fn b_lines(row: u32, depths: vec4u) -> mat4x4f {
    if !DIFFERENCES { fetched_center = center[depths.x / 4u]; }
    return mat4x4f(
        member_line(starts.x, depths), member_line(starts.y, depths),
        member_line(starts.z, depths), member_line(starts.w, depths),
    );
}

fn b_by_depth(lines: mat4x4f, k: u32, at_edge: bool) -> mat4x4f {
    let block = transpose(lines);
    let beyond = vec4(at_edge) & (k + FOUR >= vec4u(params.depth));
    return mat4x4f(
        select(block[0] * scales - fetched_center.x, vec4f(), beyond.x),
        select(block[1] * scales - fetched_center.y, vec4f(), beyond.y),
        select(block[2] * scales - fetched_center.z, vec4f(), beyond.z),
        select(block[3] * scales - fetched_center.w, vec4f(), beyond.w),
    );
}

fn a_by_depth(lines: mat4x4f, k: u32, at_edge: bool) -> mat4x4f {
    return b_by_depth(lines, k, at_edge);
}

fn add(of_a: f32, of_b: f32, sum: f32) -> f32 {
    if DIFFERENCES {
        return fma(of_a - of_b, of_a - of_b, sum);
    } else {
        return fma(-of_a, of_b, sum);
    }
}
