// G4: a cell for every 32 consecutive bodies.

struct Params {
    first_leaf: u32,
    leaves: u32,
}

var<uniform> params: Params;
var<storage> bodies: array<vec4f>;
var<storage> body_radii: array<f32>;
var<storage, read_write> cells: array<Cell>;
var<storage, read_write> boxes: array<Box>;
var<storage, read_write> discs: array<Discs>;

fn discs_of(first: u32, mass: f32) -> Discs {
    var summary = Discs(0.0, 3e38, 0.0);
    for (var index = first; index < first + 32u; index++) {
        let radius = body_radii[index];
        let share = body_mass(bodies[index]) / mass;
        summary = Discs(summary.mean + share * radius, min(summary.least, radius), max(summary.most, radius));
    }
    return summary;
}

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let leaf = group * 32u + lane;
    if idle(group) || leaf >= params.leaves { return; }
    let first = 32u * leaf;
    // Sums are taken from the first body, so that a small leaf far from the origin keeps its precision.
    let origin = body_position(bodies[first]);
    var box = Box(origin, origin);
    var weighted = Vec();
    var mass = 0.0;
    for (var step = 0u; step < 32u; step++) {
        let body = bodies[first + step];
        box = Box(min(box.low, body_position(body)), max(box.high, body_position(body)));
        weighted += (body_position(body) - origin) * body_mass(body);
        mass += body_mass(body);
    }
    let centre = origin + weighted / mass;

    // The radius is not known until this loop ends, so the moments are summed in units of a bound on it.
    let bound = max(farthest_in(box, centre), 1e-30);
    var moments = Moments();
    var farthest = 0.0;
    for (var step = 0u; step < 32u; step++) {
        let body = bodies[first + step];
        let offset = (body_position(body) - centre) * (1.0 / bound);
        let own = point_moments(offset, body_mass(body));
        moments = Moments(moments.low + own.low, moments.high + own.high);
        farthest = max(farthest, dot(offset, offset));
    }
    let ratio = sqrt(farthest);
    moments = shifted_moments(Cell(body_of(centre, mass), moments.low, moments.high), Vec(), 1.0 / max(ratio, 0.25));

    let cell = params.first_leaf + leaf;
    cells[cell] = with_radius(Cell(body_of(centre, mass), moments.low, moments.high), ratio * bound);
    boxes[cell] = box;
    if OVERLAP { discs[cell] = discs_of(first, mass); }
}
