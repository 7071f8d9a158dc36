// The bounding box of the nodes inside the box `inliers`, as the greatest of each coordinate and of its negative.

struct Params {
    node_count: u32,
}

var<uniform> params: Params;
var<storage> inliers: vec4f;
var<storage, read_write> extent: array<atomic<u32>, 6>;

// Raises a word whose order is that of the floats. Few threads get past the load.
fn raise(slot: u32, value: f32) {
    let bits = bitcast<u32>(value);
    let ordered = select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
    if ordered > atomicLoad(&extent[slot]) { atomicMax(&extent[slot], ordered); }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    var low = vec3f(1e37);
    var high = vec3f(-1e37);
    for (var node = group_index(id) * 256u + lane; node < params.node_count; node += 256u * launch.groups) {
        let position = position_of(node);
        if all(abs(position - inliers.xyz) <= vec3f(inliers.w)) {
            low = min(low, position);
            high = max(high, position);
        }
    }
    for (var axis = 0u; axis < 3u; axis++) {
        raise(axis, -low[axis]);
        raise(3u + axis, high[axis]);
    }
}
