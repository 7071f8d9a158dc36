// The disc round each component, as `layout/finish/pack.rs` measures it. Component 0 is the largest.

struct Params {
    capacity: u32,
    nodes: u32,
    unit: f32,
    zooms: u32,
    is_published: u32,
}

// Maxima of whole numbers, which come out the same in any order.
struct Bounds {
    sides: array<atomic<u32>, 6>, // on each axis, of the coordinates and of their negatives
    radius: atomic<u32>,
    held: atomic<u32>, // the tied axes, and PINNED
}

struct Disc {
    centre: vec3f,
    radius: f32, // as it is published
    shift: vec3f,
    zoom: f32,
    held: u32,
    scale: f32, // of its margin
}

const PINNED = 8u;
const SIDES = 32u; // of the largest one's outline, which stands for its disc in 2D

var<uniform> params: Params;
var<uniform> component_count: u32;
var<storage> node: array<u32>;
var<storage> labels: array<u32>;
var<storage> starts: array<u32>;
var<storage, read_write> position: array<Vec>;
var<storage, read_write> state: State;
var<storage, read_write> bounds: array<Bounds>;
var<storage, read_write> discs: array<Disc>;
var<storage, read_write> outline: array<atomic<u32>, SIDES>; // how far each side is from the middle

// The number of components that are being packed.
fn packed_count() -> u32 {
    return select(min(component_count, params.capacity), 0u, state.packing == PACKS_AT_END || component_count == 1u);
}

// A number that is in the order of the floats, and back.
fn ordered(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn side(component: u32, index: u32) -> f32 {
    let key = atomicLoad(&bounds[component].sides[index]);
    return bitcast<f32>(select(~key, key & 0x7fffffffu, key >= 0x80000000u));
}

fn middle(component: u32) -> Vec {
    var centre = array<f32, 3>();
    for (var axis = 0u; axis < DIM; axis++) { centre[axis] = 0.5 * (side(component, axis) - side(component, 3u + axis)); }
    return narrow(vec3f(centre[0], centre[1], centre[2]));
}

fn outward(side_index: u32) -> Vec {
    let angle = 6.2831853 * f32(side_index) / f32(SIDES);
    return narrow(vec3f(cos(angle), sin(angle), 0.0));
}

fn side_of(nodes: u32) -> f32 {
    return select(pow(f32(nodes), 1.0 / f32(DIM)), 0.0, nodes == 0u);
}

// How far apart the nodes of the largest component are seen.
fn spacing_for(largest_radius: f32) -> f32 {
    return max(0.6 * largest_radius / side_of(starts[1]), params.unit);
}
