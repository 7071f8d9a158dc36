// G4: each cell's mass and its first moment about the centroid. A crowded cell is left to a whole workgroup.

struct Params {
    most_groups: u32,
}

var<uniform> params: Params;
var<storage> bodies: array<vec4f>;
var<storage> cell_start: array<u32>;
var<storage, read_write> pyramid: array<vec4f>;
var<storage, read_write> hub_list: array<u32>;
var<storage, read_write> hub_counters: array<atomic<u32>>;
var<storage, read_write> hub_args: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let cell = group * 256u + lane;
    if idle(group) || cell >= grid.cells + OUTER_CELLS { return; }
    let end = cell_start[cell + 1u];
    if end - cell_start[cell] > HUB_SIZE {
        let place = atomicAdd(&hub_counters[0], 1u);
        hub_list[place] = cell;
        atomicMax(&hub_args[0], min(place + 1u, params.most_groups));
        return;
    }
    var sum = vec4f();
    for (var index = cell_start[cell]; index < end; index++) {
        let body = bodies[index];
        sum += body_mass(body) * vec4f(widen(body_position(body)) - state.centroid, 1.0);
    }
    pyramid[cell] = sum;
}
