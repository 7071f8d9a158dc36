// Sums over nodes, which the move leaves for the next iteration's statistics.

struct Summary {
    offsets: vec3f, // from an origin near the centroid, which keeps the squares precise
    squares: f32,
    low: vec3f,
    steps: f32,
    high: vec3f,
    energy: f32,
}

alias Reduced = Summary;

const NO_NODES = Summary(vec3f(), 0.0, vec3f(3e38), 0.0, vec3f(-3e38), 0.0);

// One per workgroup of the move, and then one whose `offsets` is the origin.
var<storage, read_write> summaries: array<Summary>;

fn combine(a: Summary, b: Summary) -> Summary {
    let offsets = a.offsets + b.offsets;
    return Summary(offsets, a.squares + b.squares, min(a.low, b.low), a.steps + b.steps, max(a.high, b.high), a.energy + b.energy);
}
