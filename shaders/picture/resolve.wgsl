// After a strip's last slice, turns its sums into colours on the background, as `EdgeStyle::tone` does, and clears them.

struct Params {
    top: u32, // the rows of the picture that `page` holds
    bottom: u32,
    background: u32,
    tint: u32,
    lean: f32,
    gain: f32,
    ceiling: f32,
    contrast: f32,
}

var<uniform> params: Params;
var<storage, read_write> page: array<u32>;

fn take(index: u32) -> f32 {
    return f32(atomicExchange(&sums[index], 0u));
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let rows = current_rows();
    if idle(group) || current_slice() + 1u < strip.slices || rows.x < params.top || rows.x >= params.bottom { return; }
    let pixel = group * 256u + lane;
    if pixel >= (rows.y - rows.x) * strip.width { return; }

    let ink = vec3f(take(4u * pixel), take(4u * pixel + 1u), take(4u * pixel + 2u));
    let cover = take(4u * pixel + 3u);
    let edges = cover / strip.unit;
    let color = mix(ink / max(cover, 1.0), unpack4x8unorm(params.tint).rgb, params.lean);
    let opacity = edge_opacity(edges, params.gain, params.ceiling, params.contrast);
    let resolved = mix(unpack4x8unorm(params.background).rgb, color, opacity);
    page[(rows.x - params.top) * strip.width + pixel] = pack4x8unorm(vec4f(resolved, opacity));
}
