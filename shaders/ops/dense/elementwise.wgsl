// Changes each element of y, and for some routines of x too, by the element in the same place of the other.

struct Params {
    rows: u32,
    columns: u32,
    x_offset: u32,
    x_row_stride: u32, // a negative stride wraps around
    x_column_stride: u32,
    y_offset: u32,
    y_row_stride: u32,
    y_column_stride: u32,
    xx: f32, // the new x is xx x + xy y, and the new y is yx x + yy y
    xy: f32,
    yx: f32,
    yy: f32,
}

const COPY = 0u;
const MIRROR = 1u; // copies the lower triangle of x to both triangles of y
const SCALE = 2u;
const ADD = 3u;
const SWAP = 4u;
const ROTATE = 5u;

var<uniform> params: Params;
var<storage> x: array<f32>;
var<storage, read_write> changed_x: array<f32>;
var<storage, read_write> y: array<f32>;

// An element of x and one of y.
fn places(index: u32) -> vec2u {
    let at = vec2u(index / params.columns, index % params.columns);
    var source = at;
    if ROUTINE == MIRROR { source = vec2u(max(at.x, at.y), min(at.x, at.y)); }
    return vec2u(
        params.x_offset + source.x * params.x_row_stride + source.y * params.x_column_stride,
        params.y_offset + at.x * params.y_row_stride + at.y * params.y_column_stride,
    );
}

fn changed(at: vec2u) -> vec2f {
    var pair = vec2f();
    if ROUTINE <= MIRROR { pair.y = x[at.x]; }
    if ROUTINE == SCALE { pair.y = params.yy * y[at.y]; }
    if ROUTINE == ADD { pair.y = fma(params.yx, x[at.x], y[at.y]); }
    if ROUTINE == SWAP { pair = vec2f(y[at.y], changed_x[at.x]); }
    if ROUTINE == ROTATE {
        pair = vec2f(params.xx, params.yx) * changed_x[at.x] + vec2f(params.xy, params.yy) * y[at.y];
    }
    return pair;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let count = params.rows * params.columns;
    let first = group * 1024u + lane;
    // All four are read before any is written, so that the reads overlap.
    var at: array<vec2u, 4>;
    var pairs: array<vec2f, 4>;
    for (var part = 0u; part < 4u; part++) {
        at[part] = places(min(first + part * 256u, count - 1u));
        if first + part * 256u < count { pairs[part] = changed(at[part]); }
    }
    for (var part = 0u; part < 4u; part++) {
        if first + part * 256u < count {
            y[at[part].y] = pairs[part].y;
            if ROUTINE >= SWAP { changed_x[at[part].x] = pairs[part].x; }
        }
    }
}
