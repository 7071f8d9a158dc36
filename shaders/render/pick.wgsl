// Finds the node under each of some points: the top disc, or else the nearest node within reach. Under REPORT it
// writes down the discs that were found, or with no points those of all nodes.

struct Params {
    point_count: u32,
}

struct Point {
    x: f32,
    y: f32,
    best: atomic<u32>, // the key of its node so far
}

struct Spot {
    position: array<f32, 3>,
    radius: f32,
    node: u32,
    key: u32, // 0 for no node
}

var<uniform> params: Params;
var<storage, read_write> points: array<Point>;
var<storage, read_write> spots: array<Spot>;

fn report(index: u32) {
    var node = index;
    if params.point_count > 0u {
        if index >= params.point_count { return; }
        let key = atomicLoad(&points[index].best);
        node = select(node_of(key), NONE, key == 0u);
    } else if index >= view.node_count {
        return;
    }
    spots[index].key = 0u;
    if !is_seen(node) { return; }
    let disc = disc_of(node);
    let position = position_of(node);
    spots[index] = Spot(array(position.x, position.y, position.z), disc.radius, node, key_of(node, disc.height));
}

fn search(node: u32) {
    if !is_seen(node) { return; }
    let disc = disc_of(node);
    for (var index = 0u; index < params.point_count; index++) {
        let gap = distance(vec2f(points[index].x, points[index].y), disc.center) - disc.radius;
        if gap < 0.0 && disc.radius >= SPECK_RADIUS {
            atomicMax(&points[index].best, key_of(node, 0.5 + 0.5 * disc.height));
        } else if gap < REACH {
            atomicMax(&points[index].best, key_of(node, 0.49 * (REACH - gap) / (REACH + SPECK_RADIUS)));
        }
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group_index(id) * 256u + lane;
    if REPORT { report(index); } else { search(index); }
}
