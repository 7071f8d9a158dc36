// A layout has settled when a sample of its nodes has hardly drifted over a window of iterations. Single steps say
// too little: jitter keeps them large in a finished layout, and slow growth keeps them small in an unfinished one.

const WATCHED = 1024u;
const WINDOW = 25u; // odd, so that a layout that flips between two states is not taken for still
const SETTLED_STEP = 0.002;
// The communities of a large graph never stop wandering round each other, while the picture stays as good as it is.
// That is told from progress by a size that changes far less than the nodes move.
const WANDERING_GROWTH = 0.125;
// Discs that touch never stop rattling, since the force between them jumps. So their step, which starts at Gephi's
// limit, is halved after each window in which they got no farther than this share of the way they went.
const RATTLING_PROGRESS = 0.3;
const LONGEST_DISC_STEP = 10.0;
// The iterations that a layout waits for its components to find their places. The last pass does the rest.
const LONGEST_PACKING = 400u;

var<storage> watched: array<u32>;
var<storage> slot_of: array<u32>;
var<storage, read_write> anchors: array<Vec>;

var<workgroup> quiet_in_window: u32;

fn watch_drift(quiet: u32, centroid: Vec, whole_size: f32, mean_step: f32, lane: u32) {
    if lane == 0u { quiet_in_window = quiet % WINDOW; }
    if workgroupUniformLoad(&quiet_in_window) != 0u { return; }
    var spread = NO_NODES;
    for (var sample = lane; sample < WATCHED; sample += REDUCING_LANES) {
        let offset = position[slot_of[watched[sample]]] - centroid;
        spread.offsets += widen(offset) / f32(WATCHED);
        spread.squares += dot(offset, offset) / f32(WATCHED);
    }
    spread = workgroup_reduce(spread, lane);
    let rms_radius = sqrt(max(spread.squares - dot(spread.offsets, spread.offsets), 0.0));
    let size = max(min(whole_size, rms_radius), params.floor);

    // A layout that only slides as a whole looks the same, so nodes are watched from their own middle.
    var sum = NO_NODES;
    for (var sample = lane; sample < WATCHED; sample += REDUCING_LANES) {
        let now = position[slot_of[watched[sample]]] - centroid - narrow(spread.offsets);
        sum.steps += distance(now, anchors[sample]);
        anchors[sample] = now;
    }
    let free_share = f32(max(params.count - state.pinned, 1u)) / f32(params.count);
    let drift = workgroup_reduce(sum, lane).steps / (f32(WATCHED) * free_share * size);
    if lane > 0u { return; }
    let growth = abs(rms_radius - state.watched_radius) / max(rms_radius, params.floor);
    state.watched_radius = rms_radius;
    let is_packing = state.packing == PACKS_MOVING && quiet < LONGEST_PACKING;
    state.packing = min(state.packing, PACKS_ALONG);
    let is_pulled = state.springs_gain == 1u;
    state.springs_gain = 0u;
    if quiet == 0u {
        state.step_limit = max(state.step_limit, LONGEST_DISC_STEP * select(state.heat, 1.0, state.age == 0u));
        return;
    }
    if params.may_settle == 1u && drift * size < RATTLING_PROGRESS * f32(WINDOW) * mean_step {
        state.step_limit = max(0.5 * state.step_limit, 0.1 * params.floor);
    }
    control.residual = drift;
    let wanders = state.warm == 1u && drift < params.wandering_drift && growth < WANDERING_GROWTH * drift;
    let is_still = (drift < params.settled_drift || wanders) && !is_packing && !is_pulled;
    if params.may_settle == 1u && is_still && mean_step < SETTLED_STEP * whole_size { control.stop = STOP_SETTLED; }
}
