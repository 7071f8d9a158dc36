// G7: the near walk of one leaf. Discs push by their own radii, which a shared far field cannot express, so with
// OVERLAP this walk starts at the roots.

// A larger stack lets fewer walks run at once, and a smaller one leaves lanes idle.
const STACK = 192u;
// Room to go down one cell at a time through the deepest tree.
const RESERVE = 42u;
// Cells within this many contact distances are opened, since the law of discs is steep there.
const CONTACTS = 4.0;
// A cell that needs less than this share of the leaf's side is measured against each body, and not against their box.
const ENCLOSED_SHARE = 0.4;

var<storage> bodies: array<vec4f>;
var<storage> body_radii: array<f32>;
var<storage> discs: array<Discs>;
var<storage> far_samples: array<vec4f>;
var<storage> near_lists: array<u32>;
var<storage> order: array<u32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> pushes: array<vec4f>; // for `add_pushes.wgsl`

var<workgroup> own_positions: array<Vec, 32>;
var<workgroup> tile_radii: array<f32, 32>;
var<workgroup> near_leaves: array<u32, 32>;

var<private> held_radii: array<f32, TEAMS>;

fn lagrange(index: u32, t: f32) -> f32 {
    var weight = 1.0;
    var scale = 1.0;
    for (var other = 0u; other < SIDE; other++) {
        if other != index {
            weight *= t - chebyshev(other);
            scale *= chebyshev(index) - chebyshev(other);
        }
    }
    return weight * (1.0 / scale);
}

// The falloffs only size a step, so those in the middle of the box stand for all of it.
fn far_field(cluster: u32, own: Vec, lane: u32) -> vec4f {
    tile[lane] = far_samples[cluster * 32u + lane];
    let box = boxes[params.first_cluster + cluster];
    let t = widen(2.0 * (own - box.low) / max(box.high - box.low, Vec(1e-30)) - 1.0);
    var weights: array<vec3f, SIDE>;
    for (var index = 0u; index < SIDE; index++) {
        weights[index] = vec3f(lagrange(index, t.x), lagrange(index, t.y), lagrange(index, t.z));
    }
    workgroupBarrier();
    var field = Vec();
    for (var row = 0u; row < select(SIDE * SIDE, SIDE, DIM == 2u); row++) {
        var sum = Vec();
        for (var column = 0u; column < SIDE; column++) { sum += weights[column].x * body_position(tile[row * SIDE + column]); }
        field += sum * (weights[row % SIDE].y * select(weights[row / SIDE].z, 1.0, DIM == 2u));
    }
    return body_of(field, body_mass(tile[select(13u, 12u, DIM == 2u)]));
}

fn action_for(index: u32, cell: ptr<function, Cell>, leaf: u32, box: Box) -> u32 {
    if body_mass((*cell).body) == 0.0 { return SKIP; }
    let centre = body_position((*cell).body);
    let radius = cell_radius(*cell);
    // The law is smooth beyond `outer`, and linear within `inner`.
    var outer = law.floor;
    var inner = law.floor;
    if OVERLAP {
        outer = CONTACTS * (discs[leaf].most + discs[index].most);
        inner = discs[leaf].least + discs[index].least;
    }
    let needed = max(radius / theta_of(*cell), radius + outer);
    var nearest = nearest_in(box, centre);
    // A sparse leaf can enclose a dense clump, which is still far from each of its bodies.
    if nearest <= needed && needed < ENCLOSED_SHARE * largest(box.high - box.low) {
        var least = 3e38;
        for (var body = 0u; body < 32u; body++) {
            let d = own_positions[body] - centre;
            least = min(least, dot(d, d));
        }
        nearest = sqrt(least);
    }
    if smooth_distance(nearest) > needed { return APPLY; }
    if farthest_in(box, centre) + radius <= inner || (!OVERLAP && radius < POINT_SHARE * law.floor) {
        *cell = with_radius(*cell, 0.0);
        return APPLY;
    }
    return select(OPEN, KEEP, index >= params.first_leaf);
}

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

// Coincident nodes sort together. Kicks from a few of them break up a pile, and all of them would cost n².
fn kicks(index: u32, own: Vec) -> Vec {
    let partners = vec3u(index - 1u, index + 1u, index ^ (2u + control.iteration % 30u));
    var field = Vec();
    for (var which = 0u; which < 3u; which++) {
        let other = partners[which];
        let body = bodies[min(other, params.count - 1u)];
        if other < params.count && all(body_position(body) == own) { field += body_mass(body) * kick(index, other); }
    }
    return field;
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
        field += far_field(cluster, own, lane);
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
