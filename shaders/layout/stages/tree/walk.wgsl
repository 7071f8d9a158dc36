// What the two walks share. A workgroup of 32 pops up to 32 cells a round, and each lane classifies one of them.
//
// The far walk serves a cluster of leaves. It sums the field of distant cells at a few Chebyshev points of the cluster's
// box, which works for any law. The near walk of each leaf interpolates that, and takes up the cells that were left.
//
// Loading a source takes longer than applying it to one point. So the lanes form teams that each take a share of the
// sources, and within a team each lane holds several of the 32 points.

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
const TEAMS = 4u;
const TEAM_SIZE = 32u / TEAMS;

var<uniform> params: Params;
var<storage> cells: array<Cell>;
var<storage> boxes: array<Box>;

var<workgroup> stack: array<u32, STACK>;
// The cells to apply, and at other times 32 values. Workgroup memory decides how many walks run at once.
var<workgroup> tile: array<vec4f, 96>;
var<workgroup> votes: array<atomic<u32>, 4>;
var<workgroup> counted: vec3u;

var<private> held: array<Vec, TEAMS>;
var<private> fields: array<Vec, TEAMS>;
var<private> falloffs: array<f32, TEAMS>; // under a SOFT push, summed with their masses

// The largest ratio of a cell's radius to its distance at which it may stand for its nodes.
fn theta_of(cell: Cell) -> f32 {
    return mix(params.theta, params.thin_theta, thinness(cell));
}

fn chebyshev(index: u32) -> f32 {
    if SIDE == 3u { return 0.8660254 * (f32(index) - 1.0); }
    let from_middle = f32(index) - 2.0;
    return from_middle * select(0.58778525, 0.47552826, abs(from_middle) > 1.5);
}

// A mask of lanes for each of APPLY, KEEP and OPEN. Masks, unlike counters, keep the order of the sums fixed.
// The walks' barriers depend on them, so they come from a uniform load.
fn ballots(action: u32, lane: u32) -> vec3u {
    if action != SKIP { atomicOr(&votes[action], 1u << lane); }
    workgroupBarrier();
    if lane == 0u {
        counted = vec3u(atomicLoad(&votes[APPLY]), atomicLoad(&votes[KEEP]), atomicLoad(&votes[OPEN]));
    }
    let masks = workgroupUniformLoad(&counted);
    clear_votes(lane);
    return masks;
}

// A barrier must come between this and the next ballots.
fn clear_votes(lane: u32) {
    if lane < 4u { atomicStore(&votes[lane], 0u); }
}

fn rank_in(mask: u32, lane: u32) -> u32 {
    return countOneBits(mask & ((1u << lane) - 1u));
}

fn push_children(cell: u32, place: u32) {
    for (var child = 0u; child < 4u; child++) { stack[place + child] = first_child(cell) + child; }
}

fn store_cell(place: u32, cell: Cell) {
    tile[3u * place] = cell.body;
    tile[3u * place + 1u] = cell.low;
    tile[3u * place + 2u] = cell.high;
}

fn load_cell(place: u32) -> Cell { return Cell(tile[3u * place], tile[3u * place + 1u], tile[3u * place + 2u]); }

// Adds a cell's field at offset d to that of a point that the lane holds.
fn add_cell(own: u32, cell: Cell, d: Vec) {
    let factor = falloff(dot(d, d));
    fields[own] = add_cell_field(fields[own], cell, d, factor);
    if SOFT { falloffs[own] += body_mass(cell.body) * factor; }
}

fn held_by(lane: u32, own: u32) -> u32 { return own * TEAM_SIZE + lane % TEAM_SIZE; }

// What all teams found at the point with the lane's own number: the field and the falloffs, packed as a body.
fn sum_teams(lane: u32) -> vec4f {
    var sum = vec4f();
    for (var own = 0u; own < TEAMS; own++) {
        workgroupBarrier();
        tile[lane] = body_of(fields[own], falloffs[own]);
        workgroupBarrier();
        if own == lane / TEAM_SIZE {
            for (var team = 0u; team < TEAMS; team++) { sum += tile[held_by(lane, team)]; }
        }
    }
    return sum;
}

// Some software drivers silently end all loops of a thread that has run too many. This one then ends early too.
fn check_loops() {
    var trips = 0u;
    for (var trip = 0u; trip < params.two; trip++) { trips = 2u * trips + 1u; }
    if trips != 3u { control.fault = FAULT_LOOP_CUT; }
}
