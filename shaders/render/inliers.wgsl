// From a sample of the nodes, a box that leaves out only those far from all the rest. One workgroup.

struct Params {
    node_count: u32,
}

// Half the box's side, in spans between the first and the last tenth of the sample.
const REACH = 3.0;
// Each edit draws another sample. The box follows only a larger change, or nodes near its sides would go in and out.
const SLACK = 0.15;

var<uniform> params: Params;
// The box's centre, and half its side.
var<storage, read_write> inliers: vec4f;

var<workgroup> sample: array<vec3f, 256>;
var<workgroup> tenths: array<f32, 6>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    let count = min(params.node_count, 256u);
    let run = params.node_count / count;
    let own = position_of((lane % count) * run + hash(lane) % (run + params.node_count % count));
    sample[lane] = own;
    if lane < 6u { tenths[lane] = 0.0; }
    workgroupBarrier();
    var rank = vec3u(0u);
    for (var other = 0u; other < 256u; other++) {
        rank += vec3u((sample[other] < own) | ((sample[other] == own) & vec3(other < lane)));
    }
    for (var axis = 0u; axis < 3u; axis++) {
        if rank[axis] == 25u { tenths[axis] = own[axis]; }
        if rank[axis] == 230u { tenths[3u + axis] = own[axis]; }
    }
    workgroupBarrier();
    if lane == 0u {
        let low = vec3f(tenths[0], tenths[1], tenths[2]);
        let span = vec3f(tenths[3], tenths[4], tenths[5]) - low;
        let widest = max(span.x, max(span.y, span.z));
        let box = vec4f(low + 0.5 * span, select(1e30, REACH * widest, widest > 0.0));
        if !all(abs(box - inliers) <= vec4f(SLACK * box.w)) { inliers = box; }
    }
}
