// What all walks of the tree share.
//
// The far walk serves a cluster of leaves. It sums the field of distant cells at a few Chebyshev points of the cluster's
// box, which works for any law. The near walk of each leaf interpolates that, and takes up the cells that were left.

struct Params {
    count: u32,
    first_leaf: u32,
    first_cluster: u32,
    two: u32,
    theta: f32,
    thin_theta: f32,
    clearance: f32,
}

const SKIP = 0u;
const APPLY = 1u;
const KEEP = 2u; // for the near walk if this is the far one, and else for a sum over pairs
const OPEN = 3u;

// Points along each axis of a cluster's box: as many as give every lane at most one.
const SIDE = select(3u, 5u, DIM == 2u);
// A cell smaller than this share of the floor is a point, so a pile costs no more than one node.
const POINT_SHARE = 0.0625;

var<uniform> params: Params;
var<storage> cells: array<Cell>;
var<storage> boxes: array<Box>;

// The largest ratio of a cell's radius to its distance at which it may stand for its nodes.
fn theta_of(cell: Cell) -> f32 {
    return mix(params.theta, params.thin_theta, thinness(cell));
}

fn chebyshev(index: u32) -> f32 {
    if SIDE == 3u { return 0.8660254 * (f32(index) - 1.0); }
    let from_middle = f32(index) - 2.0;
    return from_middle * select(0.58778525, 0.47552826, abs(from_middle) > 1.5);
}

// Some software drivers silently end all loops of a thread that has run too many. This one then ends early too.
fn check_loops() {
    var trips = 0u;
    for (var trip = 0u; trip < params.two; trip++) { trips = 2u * trips + 1u; }
    if trips != 3u { control.fault = FAULT_LOOP_CUT; }
}
