// G5: sums one level of the pyramid into the next.

struct Params {
    first_child: u32,
    child_side: u32,
}

var<uniform> params: Params;
var<storage, read_write> pyramid: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let index = group * 256u + lane;
    let side = params.child_side / 2u;
    let first = next_level(params.first_child, params.child_side);
    if idle(group) || first + index >= next_level(first, side) { return; }
    let cell = vec3u(index % side, index / side % side, index / (side * side));
    var sum = vec4f();
    for (var child = 0u; child < OUTER_CELLS; child++) {
        let corner = vec3u(child, child >> 1u, child >> 2u) & vec3u(1u);
        sum += pyramid[params.first_child + cell_index(2u * cell + corner, params.child_side)];
    }
    pyramid[first + index] = sum;
}
