// A picture is drawn a strip of rows at a time, and each strip takes a few steps: one for each slice of the edges.

struct Strip {
    width: u32,
    height: u32,
    rows: u32,
    slices: u32,
    unit: f32, // what one whole edge over a pixel adds to its sums
}

var<uniform> strip: Strip;

// Four for each pixel of the strip: red, green and blue weighted by coverage, then the coverage.
var<storage, read_write> sums: array<atomic<u32>>;

fn current_slice() -> u32 {
    return control.iteration % strip.slices;
}

// The strip's first row and the one after its last.
fn current_rows() -> vec2u {
    let top = control.iteration / strip.slices * strip.rows;
    return vec2u(top, min(top + strip.rows, strip.height));
}
