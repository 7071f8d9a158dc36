// Adds the coverage of lines, rings and arrowheads to `sums`, as `raster/density.rs` does on the CPU.

struct Pen {
    channel: u32,
    share: u32, // of a shape's pixels, this thread takes every `shares`th from here
    shares: u32,
    seed: u32,
    rows: vec2u,
    width: u32,
    unit: f32, // what one whole edge over a pixel adds to its sums
}

struct Node {
    center: vec2f,
    radius: f32,
    color: u32,
}

const ARROW_INK = 3.0;

var<private> pen: Pen;

// This thread's channel of a colour. The fourth is always 1.
fn tone_of(color: u32) -> f32 {
    return f32((color >> (8u * pen.channel)) & 255u) / 255.0;
}

// Rounds up or down by lot, or edges far shorter than a pixel would all add nothing.
fn add(pixel: vec2u, ink: f32) {
    let place = pixel.y * pen.width + pixel.x;
    let amount = u32(ink * pen.unit + f32(hash(pen.seed + place) >> 20u) / 4096.0);
    if amount > 0u { atomicAdd(&sums[(place - pen.rows.x * pen.width) * 4u + pen.channel], amount); }
}

// The first pixel within `limits` that an interval touches, and the one after the last.
fn touched(low: f32, high: f32, limits: vec2u) -> vec2u {
    let first = max(u32(max(low, 0.0)), limits.x);
    return vec2u(first, max(first, min(u32(max(high + 1.0, 0.0)), limits.y)));
}

// Steps a pixel at a time along the longer axis, here called x, and shares each step's area among the pixels across.
fn add_line(start: vec2f, end: vec2f, end_tones: vec2f, width: f32) {
    let steep = abs(end.x - start.x) < abs(end.y - start.y);
    let ends = select(vec4f(start, end), vec4f(start.yx, end.yx), steep);
    let a = select(ends.xy, ends.zw, ends.x > ends.z);
    let b = select(ends.zw, ends.xy, ends.x > ends.z);
    let tones = select(end_tones, end_tones.yx, ends.x > ends.z);
    let run = b.x - a.x;
    if run < 1e-6 { return; }
    let slope = (b.y - a.y) / run;
    let thickness = width * sqrt(1.0 + slope * slope);
    // A hairline is spread over one pixel's width, and is fainter for it.
    let spread = select(thickness, 1.0, width <= 1.0);
    let columns = vec2u(0u, pen.width);
    let across = select(pen.rows, columns, steep);
    let band = vec2f(across) + vec2f(-spread, spread);
    if max(a.y, b.y) < band.x || min(a.y, b.y) > band.y { return; }
    var stretch = vec2f(a.x, b.x);
    if abs(slope) > 1e-3 {
        let crossings = a.x + (band - a.y) / slope;
        stretch = vec2f(max(a.x, min(crossings.x, crossings.y) - 1.0), min(b.x, max(crossings.x, crossings.y) + 1.0));
    }
    let steps = touched(stretch.x, stretch.y, select(columns, pen.rows, steep));
    for (var x = steps.x + pen.share; x < steps.y; x += pen.shares) {
        let enter = max(f32(x) - a.x, 0.0);
        let leave = min(f32(x) - a.x + 1.0, run);
        let along = 0.5 * (enter + leave);
        let ink = mix(tones.x, tones.y, along / run) * thickness / spread * (leave - enter);
        let near = a.y + slope * along - 0.5 * spread;
        let sides = touched(near, near + spread, across);
        for (var y = sides.x; y < sides.y; y++) {
            let cover = min(f32(y) + 1.0, near + spread) - max(f32(y), near);
            add(select(vec2u(x, y), vec2u(y, x), steep), max(ink * cover, 0.0));
        }
    }
}

// The pen's pixels that a rectangle touches: left, top, width and the number of them.
fn box(low: vec2f, high: vec2f) -> vec4u {
    let columns = touched(low.x, high.x, vec2u(0u, pen.width));
    let rows = touched(low.y, high.y, pen.rows);
    return vec4u(columns.x, rows.x, columns.y - columns.x, (columns.y - columns.x) * (rows.y - rows.x));
}

fn add_ring(center: vec2f, radius: f32, width: f32, tone: f32) {
    let reach = 0.5 + 0.5 * width;
    let area = box(center - radius - reach, center + radius + reach);
    for (var index = pen.share; index < area.w; index += pen.shares) {
        let pixel = area.xy + vec2u(index % area.z, index / area.z);
        add(pixel, tone * clamp(reach - abs(distance(vec2f(pixel) + 0.5, center) - radius), 0.0, min(width, 1.0)));
    }
}

fn inside(point: vec2f, a: vec2f, b: vec2f) -> f32 {
    return saturate(0.5 + dot(a - point, vec2f(a.y - b.y, b.x - a.x)) / max(distance(a, b), 1e-6));
}

fn add_arrowhead(a: vec2f, b: vec2f, c: vec2f, tone: f32) {
    let area = box(min(a, min(b, c)) - 0.5, max(a, max(b, c)) + 0.5);
    for (var index = pen.share; index < area.w; index += pen.shares) {
        let pixel = area.xy + vec2u(index % area.z, index / area.z);
        let point = vec2f(pixel) + 0.5;
        add(pixel, tone * ARROW_INK * inside(point, a, b) * inside(point, b, c) * inside(point, c, a));
    }
}
