// K5: moves the free nodes if it MOVES, and sums what the next statistics need.

struct Params {
    count: u32,
    groups: u32,
    seed: u32,
}

var<uniform> params: Params;
var<storage> force: array<Vec>;
var<storage, read_write> previous: array<Vec>; // the last force, or the velocity
var<storage, read_write> position: array<Vec>;

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    var sum = NO_NODES;
    for (var slot = group * REDUCING_LANES + lane; slot < params.count; slot += params.groups * REDUCING_LANES) {
        var own = position[slot];
        if MOVES {
            if is_pinned(slot) {
                previous[slot] = Vec();
            } else {
                let now = force[slot];
                let step = step_of(slot, now);
                own += step;
                if any(state.jitter > vec3f()) {
                    own += narrow(state.jitter * hashed_point(hash_pair(node[slot], params.seed)));
                }
                position[slot] = own;
                let strength = min(magnitude(now), 1e14);
                sum.steps += length(step);
                sum.energy += strength * strength;
            }
        }
        let offset = widen(own) - state.centroid;
        sum = combine(sum, Summary(offset, dot(offset, offset), widen(own), 0.0, widen(own), 0.0));
    }
    sum = workgroup_reduce(sum, lane);
    if lane == 0u {
        if !MOVES {
            sum.steps = summaries[group].steps;
            sum.energy = summaries[group].energy;
        }
        summaries[group] = sum;
        if group == 0u { summaries[params.groups].offsets = state.centroid; }
    }
}
