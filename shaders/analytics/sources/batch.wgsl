// Searches from a batch of sources at once. A node has a few slots, each with the values of some of the sources and
// with a thread of its own. A batch goes through stages, and a stage through levels.

const START = 0u;
const REACH = 1u; // hops, with a bit for each source
const RELAX = 2u; // weighted distances
const COUNT = 3u; // the number of shortest paths
const BACK = 4u; // how much each source depends on a node
const OVER = 5u;

const FAULT_ABSORBED = 3u;
const UNREACHED = 1e38;
const NO_LEVEL = 0xffffffffu;

struct Wave {
    stage: u32,
    level: u32,
    first_source: u32,
    parity: u32,
    fault: u32,
}

struct Shape {
    node_count: u32,
    slot_bits: u32, // log2 of the slots of a node
    hub_count: u32,
    source_count: u32,
    batch_size: u32,
}

struct Marks {
    any: u32,
    fault: u32,
    bits: array<atomic<u32>>, // for each parity and node, four bits a slot: what the last level changed
}

// Path counts outgrow any float, so they are a mantissa and an exponent.
struct Wide {
    mantissa: vec4f,
    exponent: vec4i,
}

struct Paths {
    count: Wide,
    level: vec4u,
}

const NOTHING = Wide(vec4f(), vec4i(-0x20000000));

var<uniform> wave: Wave;
var<uniform> shape: Shape;
var<storage, read_write> marks: Marks;
var<storage, read_write> reached: array<vec4u>; // for each slot, both parities
var<storage, read_write> distances: array<vec4f>;
var<storage, read_write> paths: array<Paths>;
var<storage, read_write> totals: array<vec4f>;

fn slot_of(node: u32, part: u32) -> u32 {
    return (node << shape.slot_bits) + part;
}

// New terms collect in `zw` until they are large enough for `xy` to take without much rounding.
fn tally(slot: u32, terms: vec2f) {
    let total = totals[slot];
    let recent = total.zw + terms;
    let moves = 256.0 * recent.x > total.x;
    totals[slot] = select(vec4f(total.xy, recent), vec4f(total.xy + recent, 0.0, 0.0), moves);
}

fn sum_of(values: vec4f) -> f32 {
    return (values.x + values.y) + (values.z + values.w);
}
