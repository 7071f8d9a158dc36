// Adds each speck and each translucent disc to the sums of its pixels, and finds the top opaque disc over each pixel.

// Red, green and blue weighted by coverage, then the coverage.
var<storage, read_write> sums: array<atomic<u32>>;
// The same weighted by optical depth, which adds up to the right opacity in any order.
var<storage, read_write> translucent_sums: array<atomic<u32>>;
// For each pixel, the key of the top disc that covers all of it, and of the top one that covers a part.
var<storage, read_write> top_discs: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let thread = group_index(id) * 256u + lane;
    let node = thread / view.node_shares;
    if !is_seen(node) { return; }
    let disc = disc_of(node);
    let area = 3.14159265 * disc.radius * disc.radius;
    let side = max(sqrt(area), 1.0);
    let is_speck = disc.radius < SPECK_RADIUS;
    let reach = select(disc.radius + 0.5, side / 2.0, is_speck);
    let low = vec2u(clamp(disc.center - reach, vec2f(0.0), vec2f(view.size)));
    let span = vec2u(clamp(disc.center + reach + 1.0, vec2f(0.0), vec2f(view.size))) - low;
    let key = key_of(node, disc.height);
    for (var index = thread % view.node_shares; index < span.x * span.y; index += view.node_shares) {
        let pixel = low + vec2u(index % span.x, index / span.x);
        let place = pixel.y * view.size.x + pixel.x;
        let offset = vec2f(pixel) + 0.5 - disc.center;
        if is_speck {
            let overlap = saturate(0.5 + side / 2.0 - abs(offset));
            let cover = overlap.x * overlap.y * area / (side * side) * disc.opacity;
            let ink = vec4u(vec4f(disc.color, 1.0) * cover * view.unit + 0.5);
            if ink.a > 0u {
                atomicAdd(&sums[4u * place], ink.r);
                atomicAdd(&sums[4u * place + 1u], ink.g);
                atomicAdd(&sums[4u * place + 2u], ink.b);
                atomicAdd(&sums[4u * place + 3u], ink.a);
            }
        } else if disc.opacity < 1.0 {
            let cover = cover_of(disc, vec2f(pixel) + 0.5);
            if cover.a > 0.0 {
                let ink = vec4u(cover / cover.a * -log(1.0 - disc.opacity * cover.a) * view.unit / DEEPEST + 0.5);
                atomicAdd(&translucent_sums[4u * place], ink.r);
                atomicAdd(&translucent_sums[4u * place + 1u], ink.g);
                atomicAdd(&translucent_sums[4u * place + 2u], ink.b);
                atomicAdd(&translucent_sums[4u * place + 3u], ink.a);
            }
        } else {
            let inside = reach - length(offset);
            if inside > 0.0 { atomicMax(&top_discs[2u * place + u32(inside < 1.0)], key); }
        }
    }
}
