// What the near walks share. A walk declares:
//
//     own_positions: array<Vec, 32>         those of its leaf's bodies
//     fn far_sample(index: u32) -> vec4f    one of its cluster's `far_samples`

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

// The weights of the samples along each axis, for a point in the cluster's box.
fn far_weights(box: Box, own: Vec) -> array<vec3f, SIDE> {
    let t = widen(2.0 * (own - box.low) / max(box.high - box.low, Vec(1e-30)) - 1.0);
    var weights: array<vec3f, SIDE>;
    for (var index = 0u; index < SIDE; index++) {
        weights[index] = vec3f(lagrange(index, t.x), lagrange(index, t.y), lagrange(index, t.z));
    }
    return weights;
}

// The falloffs only size a step, so those in the middle of the box stand for all of it.
fn far_field(along_axes: array<vec3f, SIDE>) -> vec4f {
    var weights = along_axes;
    var field = Vec();
    for (var row = 0u; row < select(SIDE * SIDE, SIDE, DIM == 2u); row++) {
        var sum = Vec();
        for (var column = 0u; column < SIDE; column++) { sum += weights[column].x * body_position(far_sample(row * SIDE + column)); }
        field += sum * (weights[row % SIDE].y * select(weights[row / SIDE].z, 1.0, DIM == 2u));
    }
    return body_of(field, body_mass(far_sample(select(13u, 12u, DIM == 2u))));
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
