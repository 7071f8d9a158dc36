// G6: the far walk of one cluster of leaves.

const STACK = LIST;
// A near cell that is smaller than this share of the cluster is left whole for the near walks.
const OPEN_SHARE = 1.0;

var<storage, read_write> far_samples: array<vec4f>; // 32 for each cluster
var<storage, read_write> near_lists: array<u32>; // LIST for each cluster, starting with the count

fn action_for(index: u32, cell: ptr<function, Cell>, box: Box, reach: f32) -> u32 {
    if body_mass((*cell).body) == 0.0 { return SKIP; }
    let centre = body_position((*cell).body);
    let radius = cell_radius(*cell);
    let nearest = nearest_in(box, centre);
    let is_small = radius < theta_of(*cell) * smooth_distance(nearest);
    if is_small && smooth_distance(nearest - radius) > max(params.clearance * reach, law.floor) { return APPLY; }
    // Within the floor the field is linear, so a point and the interpolation are both exact.
    if farthest_in(box, centre) + radius <= law.floor || radius + reach < POINT_SHARE * law.floor {
        *cell = with_radius(*cell, 0.0);
        return APPLY;
    }
    let is_large = radius > max(OPEN_SHARE * reach, POINT_SHARE * law.floor);
    return select(KEEP, OPEN, is_large && index < params.first_leaf);
}

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cluster = group_index(id);
    if idle(cluster) { return; }
    let box = boxes[params.first_cluster + cluster];
    let half = 0.5 * (box.high - box.low);
    for (var own = 0u; own < TEAMS; own++) {
        let axes = held_by(lane, own) / vec3u(1u, SIDE, SIDE * SIDE) % SIDE;
        held[own] = half * (narrow(vec3f(chebyshev(axes.x), chebyshev(axes.y), chebyshev(axes.z))) + 1.0);
    }

    var depth = ROOTS;
    var kept = 0u;
    stack[lane] = lane;
    clear_votes(lane);
    workgroupBarrier();
    while depth > 0u {
        let taken = min(depth, 32u);
        depth -= taken;
        var action = SKIP;
        var index = 0u;
        var cell = Cell();
        if lane < taken {
            index = stack[depth + lane];
            cell = cells[index];
            action = action_for(index, &cell, box, largest(half));
        }
        let masks = ballots(action, lane);

        // Every cell on the stack could end up in the list, so cells are opened only while all would fit.
        let undecided = countOneBits(masks.y | masks.z);
        let opened = min(countOneBits(masks.z), (LIST - 1u - kept - depth - undecided) / 3u);
        let open_rank = rank_in(masks.z, lane);
        if action == APPLY {
            store_cell(rank_in(masks.x, lane), cell);
        } else if action == OPEN && open_rank < opened {
            push_children(index, depth + 4u * open_rank);
        } else if action != SKIP {
            near_lists[cluster * LIST + 1u + kept + rank_in(masks.y | masks.z, lane) - min(open_rank, opened)] = index;
        }
        depth += 4u * opened;
        kept += undecided - opened;
        workgroupBarrier();

        for (var place = lane / TEAM_SIZE; place < countOneBits(masks.x); place += TEAMS) {
            let source = load_cell(place);
            for (var own = 0u; own < TEAMS; own++) {
                // The points count from the box's corner, so that a small box far from the origin keeps its precision.
                add_cell(own, source, (box.low - body_position(source.body)) + held[own]);
            }
        }
    }
    far_samples[cluster * 32u + lane] = sum_teams(lane);
    if lane == 0u { near_lists[cluster * LIST] = kept; }
    check_loops();
}
