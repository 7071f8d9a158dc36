// G6: on each level, the children of the parent's neighbours that are not the node's own neighbours, as point masses.

var<storage> bodies: array<vec4f>;
var<storage> body_radii: array<f32>;
var<storage> sorted_keys: array<u32>;
var<storage> order: array<u32>;
var<storage> pyramid: array<vec4f>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

// The field and the falloff, packed as a body.
fn cell_field(sums: vec4f, from_centroid: Vec, softening: f32, contact: f32) -> vec4f {
    if sums.w == 0.0 { return vec4f(); }
    let d = from_centroid - narrow(sums.xyz) / sums.w;
    var d2 = dot(d, d);
    if OVERLAP {
        let gap = max(sqrt(d2) - contact, 0.0);
        d2 = gap * gap;
    }
    d2 += softening * softening;
    return body_of(d, 1.0) * (sums.w * (falloff(d2) + contact_falloff(d2)));
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = group * 128u + lane;
    if idle(group) || index >= grid.count { return; }
    let body = bodies[index];
    let own = body_position(body) - narrow(state.centroid);
    var contact = 0.0;
    if OVERLAP { contact = body_radii[index] + grid.mean_radius; }

    var field = vec4f();
    var home = vec3i(nearest_cell(grid_point(body_position(body))));
    var first = 0u;
    let softening = 0.25 * cell_width();
    for (var side = grid.side; side >= 4u; side /= 2u) {
        let cells = block(home / 2 * 2 - 2, home / 2 * 2 + 3, side);
        for (var z = cells[0].z; z < cells[1].z; z++) {
            for (var y = cells[0].y; y < cells[1].y; y++) {
                for (var x = cells[0].x; x < cells[1].x; x++) {
                    if all(abs(vec3i(vec3u(x, y, z)) - home) <= vec3i(1)) { continue; }
                    field += cell_field(pyramid[first + cell_index(vec3u(x, y, z), side)], own, softening, contact);
                }
            }
        }
        first = next_level(first, side);
        home /= 2;
    }
    // An outer cell wraps a corner of the grid, so its centre of mass can lie among the nodes that it pushes.
    let outer_softening = 0.5 * softening * f32(grid.side);
    for (var cell = grid.cells; cell < grid.cells + OUTER_CELLS; cell++) {
        if cell != sorted_keys[index] { field += cell_field(pyramid[cell], own, outer_softening, contact); }
    }
    force[order[index]] += law.push_strength * body_mass(body) * body_position(field);
    if SOFT { stiffness[order[index]] += push_stiffness(body_mass(body), body_mass(field)); }
}
