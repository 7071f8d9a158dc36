// G7: the near walk of one leaf. Discs push by their own radii, which a shared far field cannot express, so with
// OVERLAP this walk starts at the roots.

// A larger stack lets fewer walks run at once, and a smaller one leaves lanes idle.
const STACK = 192u;
// Room to go down one cell at a time through the deepest tree.
const RESERVE = 42u;

var<workgroup> own_positions: array<Vec, 32>;
var<workgroup> tile_radii: array<f32, 32>;
var<workgroup> near_leaves: array<u32, 32>;

var<private> held_radii: array<f32, TEAMS>;

fn far_sample(index: u32) -> vec4f { return tile[index]; }

fn add_cells(count: u32, team: u32) {
    for (var place = team; place < count; place += TEAMS) {
        let cell = load_cell(place);
        for (var own = 0u; own < TEAMS; own++) {
            let d = held[own] - body_position(cell.body);
            if OVERLAP {
                let d2 = dot(d, d);
                let between_discs = disc_falloff(d2, held_radii[own] + tile_radii[place]);
                fields[own] += add_cell_field(Vec(), cell, d, falloff(d2)) * (between_discs / falloff(d2));
            } else {
                add_cell(own, cell, d);
            }
        }
    }
}

fn add_leaves(count: u32, lane: u32) {
    var next = vec4f();
    if count > 0u { next = bodies[near_leaves[0] + lane]; }
    for (var place = 0u; place < count; place++) {
        workgroupBarrier();
        tile[lane] = next;
        if OVERLAP { tile_radii[lane] = body_radii[near_leaves[place] + lane]; }
        workgroupBarrier();
        if place + 1u < count { next = bodies[near_leaves[place + 1u] + lane]; }
        for (var step = 0u; step < TEAM_SIZE; step++) {
            let other = step * TEAMS + lane / TEAM_SIZE;
            let body = tile[other];
            for (var own = 0u; own < TEAMS; own++) {
                let d = held[own] - body_position(body);
                var contact = 0.0;
                if OVERLAP { contact = held_radii[own] + tile_radii[other]; }
                let factor = body_mass(body) * disc_falloff(dot(d, d), contact);
                fields[own] += d * factor;
                if SOFT { falloffs[own] += factor; }
            }
        }
    }
}

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let leaf = group_index(id);
    if idle(leaf) { return; }
    let body = bodies[leaf * 32u + lane];
    let own = body_position(body);
    let box = boxes[params.first_leaf + leaf];
    own_positions[lane] = own;
    clear_votes(lane);
    for (var own = 0u; own < TEAMS; own++) {
        let index = leaf * 32u + held_by(lane, own);
        held[own] = body_position(bodies[index]);
        if OVERLAP { held_radii[own] = body_radii[index]; }
    }
    // The force is loaded early, so that the walk hides the wait.
    var slot = 0u;
    var before = Vec();
    if SOFT {
        slot = leaf * 32u + lane;
    } else {
        slot = order[min(leaf * 32u + lane, params.count - 1u)];
        before = force[slot];
    }
    var field = body_of(kicks(leaf * 32u + lane, own), 0.0);
    // The cells that wait are those on the stack, and then those that are still listed.
    let cluster = leaf / CLUSTER;
    var listed = ROOTS;
    var depth = 0u;
    if !OVERLAP {
        listed = near_lists[cluster * LIST];
        tile[lane] = far_samples[cluster * 32u + lane];
        let weights = far_weights(boxes[params.first_cluster + cluster], own);
        workgroupBarrier();
        field += far_field(weights);
    }
    workgroupBarrier();

    while depth + listed > 0u {
        let room = (STACK - RESERVE - min(depth, STACK - RESERVE)) / 4u;
        let taken = clamp(room, 1u, min(depth + listed, 32u));
        let popped = min(taken, depth);
        depth -= popped;
        listed -= taken - popped;
        var action = SKIP;
        var index = 0u;
        var cell = Cell();
        if lane < taken {
            if lane < popped {
                index = stack[depth + lane];
            } else {
                index = listed + lane - popped;
                if !OVERLAP { index = near_lists[cluster * LIST + 1u + index]; }
            }
            cell = cells[index];
            action = action_for(index, &cell, params.first_leaf + leaf, box);
        }
        let masks = ballots(action, lane);
        if action == APPLY {
            store_cell(rank_in(masks.x, lane), cell);
            if OVERLAP { tile_radii[rank_in(masks.x, lane)] = discs[index].mean; }
        } else if action == KEEP {
            near_leaves[rank_in(masks.y, lane)] = 32u * (index - params.first_leaf);
        } else if action == OPEN {
            push_children(index, depth + 4u * rank_in(masks.z, lane));
        }
        depth += 4u * countOneBits(masks.z);
        workgroupBarrier();
        add_cells(countOneBits(masks.x), lane / TEAM_SIZE);
        add_leaves(countOneBits(masks.y), lane);
    }
    field += sum_teams(lane);
    let pushed = before + law.push_strength * body_mass(body) * body_position(field);
    if SOFT {
        pushes[slot] = body_of(pushed, push_stiffness(body_mass(body), body_mass(field)));
    } else if leaf * 32u + lane < params.count {
        force[slot] = pushed;
    }
    check_loops();
}
