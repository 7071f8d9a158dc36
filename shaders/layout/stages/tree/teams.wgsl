// A walk by a workgroup of 32, which pops up to 32 cells a round. Each lane classifies one of them.
//
// Loading a source takes longer than applying it to one point. So the lanes form teams that each take a share of the
// sources, and within a team each lane holds several of the 32 points.

const TEAMS = 4u;
const TEAM_SIZE = 32u / TEAMS;

var<workgroup> stack: array<u32, STACK>;
// The cells to apply, and at other times 32 values. Workgroup memory decides how many walks run at once.
var<workgroup> tile: array<vec4f, 96>;
var<workgroup> votes: array<atomic<u32>, 4>;
var<workgroup> counted: vec3u;

var<private> held: array<Vec, TEAMS>;
var<private> fields: array<Vec, TEAMS>;
var<private> falloffs: array<f32, TEAMS>; // under a SOFT push, summed with their masses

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
