// G1: each node's cell.

var<storage> position: array<Vec>;
var<storage, read_write> keys: array<u32>;
var<storage, read_write> hub_counters: array<u32>;
var<storage, read_write> hub_args: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let slot = group * 256u + lane;
    if idle(group) || slot >= grid.count { return; }
    if slot == 0u {
        hub_counters[0] = 0u;
        hub_args[0] = 0u;
    }
    let point = grid_point(position[slot]);
    let side = vec3f(f32(grid.side));
    if all(point >= vec3f()) && all(point < side) {
        keys[slot] = cell_index(vec3u(point), grid.side);
    } else {
        keys[slot] = grid.cells + cell_index(vec3u(point >= 0.5 * side), 2u);
    }
}
