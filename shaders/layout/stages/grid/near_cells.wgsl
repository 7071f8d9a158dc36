// G7: pairs with the nodes of the neighbouring cells. A crowded cell is sampled, which keeps the cost fixed.

const DRAWS = 64u;

var<storage> bodies: array<vec4f>;
var<storage> body_radii: array<f32>;
var<storage> sorted_keys: array<u32>;
var<storage> order: array<u32>;
var<storage> cell_start: array<u32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

// The field and the sum of the falloffs, packed as a body.
fn pairs_with(cell: u32, index: u32, own: Vec, own_radius: f32) -> vec4f {
    let first = cell_start[cell];
    let size = cell_start[cell + 1u] - first;
    var stream = 0u;
    if size > DRAWS { stream = hash_pair(hash_pair(cell, law.seed), control.iteration); }
    var field = vec4f();
    for (var draw = 0u; draw < min(size, DRAWS); draw++) {
        var other = first + draw;
        if size > DRAWS { other = first + hash(stream + draw) % size; }
        let body = bodies[other];
        let d = own - body_position(body);
        var contact = 0.0;
        if OVERLAP { contact = own_radius + body_radii[other]; }
        if other != index && all(d == Vec()) {
            field += body_mass(body) * body_of(kick(index, other), falloff(0.0));
        } else {
            field += body_of(d, 1.0) * (body_mass(body) * disc_falloff(dot(d, d), contact));
        }
    }
    return field * max(f32(size) / f32(DRAWS), 1.0);
}

@compute @workgroup_size(128)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = group * 128u + lane;
    if idle(group) || index >= grid.count { return; }
    let body = bodies[index];
    let own = body_position(body);
    var own_radius = 0.0;
    if OVERLAP { own_radius = body_radii[index]; }

    var field = vec4f();
    let home = vec3i(nearest_cell(grid_point(own)));
    let cells = block(home - 1, home + 1, grid.side);
    for (var z = cells[0].z; z < cells[1].z; z++) {
        for (var y = cells[0].y; y < cells[1].y; y++) {
            for (var x = cells[0].x; x < cells[1].x; x++) {
                field += pairs_with(cell_index(vec3u(x, y, z), grid.side), index, own, own_radius);
            }
        }
    }
    if sorted_keys[index] >= grid.cells { field += pairs_with(sorted_keys[index], index, own, own_radius); }
    force[order[index]] += law.push_strength * body_mass(body) * body_position(field);
    if SOFT { stiffness[order[index]] += push_stiffness(body_mass(body), body_mass(field)); }
}
