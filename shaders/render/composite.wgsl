// Blends a layer into a camera's target. On the theme's background the result is the layer's own colours.

struct Layer {
    corner: vec2i,   // in pixels of the target
    size: vec2i,
    background: u32,
    has_depth: u32,  // each colour is followed by a depth. Otherwise the layer is in front of everything
    space: u32,      // what the target blends in: 0 for sRGB, 1 for linear light, 2 for Oklab
}

struct Fragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<storage> pixels: array<u32>;

fn for_blending(srgb: vec3f) -> vec3f {
    let linear = select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
    if layer.space < 2u { return select(srgb, linear, layer.space == 1u); }
    let cones = linear * mat3x3f(0.4122215, 0.5363325, 0.0514460, 0.2119035, 0.6806995, 0.1073970, 0.0883025, 0.2817188, 0.6299787);
    let roots = pow(max(cones, vec3f(1e-12)), vec3f(1.0 / 3.0));
    return roots * mat3x3f(0.2104543, 0.7936178, -0.0040720, 1.9779985, -2.4285922, 0.4505937, 0.0259040, 0.7827718, -0.8086758);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Fragment {
    let pixel = clamp(vec2i(position.xy) - layer.corner, vec2i(0), layer.size - 1);
    let place = u32(pixel.y * layer.size.x + pixel.x) << layer.has_depth;
    // A buffer that has only been cleared shows nothing.
    if pixels[place] == 0u { discard; }
    let stored = unpack4x8unorm(pixels[place]);
    let color = for_blending(stored.rgb);
    let background = for_blending(unpack4x8unorm(layer.background).rgb);
    let depth = select(1.0, bitcast<f32>(pixels[place + layer.has_depth]), layer.has_depth != 0u);
    if layer.space == 2u { return Fragment(vec4f(color - (1.0 - stored.a) * background, stored.a), depth); }
    // The layer was blended in sRGB, which darkens more than its opacity alone would in linear light.
    let ratio = color / max(background, vec3f(1e-6));
    let clear = min(1.0 - stored.a, min(ratio.r, min(ratio.g, ratio.b)));
    return Fragment(vec4f(max(color - clear * background, vec3f(0.0)), 1.0 - clear), depth);
}
