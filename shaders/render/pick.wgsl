// Finds the node under the pointer: the top disc, or else the nearest node within reach. Under REPORT, one thread
// then writes that node's number and position.

const REACH = 6.0;

var<storage, read_write> best: atomic<u32>;
var<storage, read_write> picked: vec4u;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let node = group_index(id) * 256u + lane;
    if REPORT {
        if node > 0u { return; }
        let key = atomicExchange(&best, 0u);
        picked = vec4u(NONE);
        if key != 0u { picked = vec4u(bitcast<vec3u>(position_of(node_of(key))), node_of(key)); }
    } else {
        if !is_seen(node) { return; }
        let disc = disc_of(node);
        let gap = distance(view.pointer, disc.center) - disc.radius;
        if gap < 0.0 && disc.radius >= SPECK_RADIUS {
            atomicMax(&best, key_of(node, 0.5 + 0.5 * disc.height));
        } else if gap < REACH {
            atomicMax(&best, key_of(node, 0.49 * (REACH - gap) / (REACH + SPECK_RADIUS)));
        }
    }
}
