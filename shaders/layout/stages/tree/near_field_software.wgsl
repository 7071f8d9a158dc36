// G7 for a software driver, without discs: one thread walks for a whole leaf, so each load serves 32 bodies.
//
// The threads of a workgroup run as one vector. They list what they find, and then apply their lists in step.

// Sources are applied in batches, by loops that are short enough for the driver to unroll.
const BODIES_AT_ONCE = 16u;
const CELLS_AT_ONCE = 4u;
// Three siblings wait on each level of the deepest tree.
const STACK = 48u;
const MOST_FOUND = 64u;
// Marks a cell that was found to count as a point.
const AS_POINT = 0x80000000u;
const SAMPLES = SIDE * SIDE * select(SIDE, 1u, DIM == 2u);

var<private> own_positions: array<Vec, 32>;
var<private> fields: array<Vec, 32>;
var<private> falloffs: array<f32, 32>; // under a SOFT push, summed with their masses
var<private> stack: array<u32, STACK>;
var<private> found_cells: array<u32, MOST_FOUND>;
var<private> found_leaves: array<u32, MOST_FOUND>; // their first bodies
var<private> cell_batch: array<Cell, CELLS_AT_ONCE>;
var<private> body_batch: array<vec4f, BODIES_AT_ONCE>;
var<private> samples: array<vec4f, SAMPLES>;

fn far_sample(index: u32) -> vec4f { return samples[index]; }

// `sum` has a field and its falloffs, packed as a body.
fn add_sum(own: u32, sum: vec4f) {
    fields[own] += body_position(sum);
    if SOFT { falloffs[own] += body_mass(sum); }
}

fn add_cell_batch(own: u32) {
    let position = own_positions[own];
    var sum = vec4f();
    for (var place = 0u; place < CELLS_AT_ONCE; place++) {
        let cell = cell_batch[place];
        let d = position - body_position(cell.body);
        let factor = falloff(dot(d, d));
        sum += body_of(add_cell_field(Vec(), cell, d, factor), body_mass(cell.body) * factor);
    }
    add_sum(own, sum);
}

fn add_body_batch(own: u32) {
    let position = own_positions[own];
    var sum = vec4f();
    for (var place = 0u; place < BODIES_AT_ONCE; place++) {
        let d = position - body_position(body_batch[place]);
        let factor = body_mass(body_batch[place]) * disc_falloff(dot(d, d), 0.0);
        sum += body_of(d * factor, factor);
    }
    add_sum(own, sum);
}

fn add_cells(count: u32) {
    for (var first = 0u; first < count; first += CELLS_AT_ONCE) {
        for (var place = 0u; place < CELLS_AT_ONCE; place++) {
            var cell = Cell();
            if first + place < count {
                let found = found_cells[first + place];
                cell = cells[found & ~AS_POINT];
                if found >= AS_POINT { cell = with_radius(cell, 0.0); }
            }
            cell_batch[place] = cell;
        }
        for (var own = 0u; own < 32u; own++) { add_cell_batch(own); }
    }
}

fn add_leaves(count: u32) {
    for (var done = 0u; done < 32u * count; done += BODIES_AT_ONCE) {
        let first = found_leaves[done / 32u] + done % 32u;
        for (var place = 0u; place < BODIES_AT_ONCE; place++) { body_batch[place] = bodies[first + place]; }
        // A thread has only so many rounds of loops, and a leaf in a clump has thousands of near ones.
        for (var own = 0u; own < 32u; own += 4u) {
            add_body_batch(own);
            add_body_batch(own + 1u);
            add_body_batch(own + 2u);
            add_body_batch(own + 3u);
        }
    }
}

// `leaf` is the leaf's cell.
fn walk(leaf: u32, cluster: u32) {
    let box = boxes[leaf];
    var listed = near_lists[cluster * LIST];
    var depth = 0u;
    while depth + listed > 0u {
        var cell_count = 0u;
        var leaf_count = 0u;
        while depth + listed > 0u && max(cell_count, leaf_count) < MOST_FOUND {
            var index = 0u;
            if depth > 0u {
                depth--;
                index = stack[depth];
            } else {
                index = near_lists[cluster * LIST + listed];
                listed--;
            }
            var cell = cells[index];
            let action = action_for(index, &cell, leaf, box);
            if action == APPLY {
                found_cells[cell_count] = index | select(0u, AS_POINT, cell_radius(cell) == 0.0);
                cell_count++;
            } else if action == KEEP {
                found_leaves[leaf_count] = 32u * (index - params.first_leaf);
                leaf_count++;
            } else if action == OPEN {
                for (var child = 0u; child < 4u; child++) { stack[depth + child] = first_child(index) + child; }
                depth += 4u;
            }
        }
        add_cells(cell_count);
        add_leaves(leaf_count);
    }
}

// Keeps a loop to this end from being unrolled, where that would only take long to compile.
fn at_run_time(end: u32) -> u32 { return end + params.two - 2u; }

@compute @workgroup_size(8)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let leaf = 8u * group + lane;
    let first = 32u * leaf;
    if idle(group) || first >= params.count { return; }
    let cluster = leaf / CLUSTER;
    for (var own = 0u; own < at_run_time(32u); own++) { own_positions[own] = body_position(bodies[first + own]); }
    walk(params.first_leaf + leaf, cluster);

    for (var index = 0u; index < at_run_time(SAMPLES); index++) { samples[index] = far_samples[cluster * 32u + index]; }
    let box = boxes[params.first_cluster + cluster];
    for (var index = first; index < min(first + 32u, params.count); index++) {
        let body = bodies[index];
        let own = body_position(body);
        let near = body_of(fields[index - first] + kicks(index, own), falloffs[index - first]);
        let field = near + far_field(far_weights(box, own));
        let pushed = law.push_strength * body_mass(body) * body_position(field);
        if SOFT {
            pushes[index] = body_of(pushed, push_stiffness(body_mass(body), body_mass(field)));
        } else {
            force[order[index]] += pushed;
        }
    }
    check_loops();
}
