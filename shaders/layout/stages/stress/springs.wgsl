// Sums each node's springs to the pivots for the next fit, and adds them to its force if it `applies` them.

struct Params {
    count: u32,
    groups: u32,
    octets: u32,
    applies: u32,
    stress_strength: f32,
    pivot_count: u32,
    least_hops: f32,
}

const NO_MEMBER = 0xffffffffu;

var<uniform> params: Params;
var<uniform> fit: Fit;
var<storage> node: array<u32>;
var<storage> members: array<u32>; // for each node of the level, the graph's node whose hops it takes
var<storage> hops: array<vec4u>;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;
var<storage, read_write> sums: array<Reduced>;

struct Springs {
    force: Vec,
    weights: vec4f, // summed as they are, times d², times d and hops, and times hops²
}

fn add_spring(springs: ptr<function, Springs>, own: Vec, pivot: u32, packed: u32) {
    let count = f32(packed);
    let weight = select(0.0, 1.0 / (count * count), count >= params.least_hops);
    let offset = own - narrow(fit.places[pivot].xyz);
    let d2 = dot(offset, offset);
    let hops_per_d = count * inverseSqrt(max(d2, 1e-12));
    (*springs).force += offset * (weight * (fit.hop * hops_per_d - 1.0));
    (*springs).weights += weight * vec4f(1.0, d2, d2 * hops_per_d, count * count);
}

fn springs_of(row: u32, own: Vec) -> Springs {
    var springs = Springs();
    for (var octet = 0u; octet < params.octets; octet++) {
        let words = hops[row * params.octets + octet];
        for (var word = 0u; word < 4u; word++) {
            add_spring(&springs, own, 8u * octet + 2u * word, words[word] & 0xffffu);
            add_spring(&springs, own, 8u * octet + 2u * word + 1u, words[word] >> 16u);
        }
    }
    return springs;
}

@compute @workgroup_size(REDUCING_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let strength = params.stress_strength / f32(params.pivot_count);
    var sum = Reduced();
    for (var slot = group * REDUCING_LANES + lane; slot < params.count; slot += params.groups * REDUCING_LANES) {
        var row = node[slot];
        if HAS_MEMBERS {
            row = members[row];
            if row == NO_MEMBER { continue; }
        }
        let own = position[slot];
        let springs = springs_of(row, own);
        if springs.weights.x == 0.0 { continue; }
        let arm = widen(own) - fit.centre;
        // Before the first fit, a hop has no length.
        let pushed = select(vec3f(), strength * widen(springs.force), fit.hop > 0.0);
        let net = pushed - fit.drift - cross(fit.spin, arm) - fit.swell * arm;
        let own_mass = mass[slot];
        let turning = vec4f(cross(arm, net), dot(arm, arm));
        sum += own_mass * Reduced(vec4f(net, 1.0), turning, vec4f(springs.weights.yzw, dot(arm, net)));
        if params.applies == 1u {
            force[slot] += own_mass * narrow(net);
            stiffness[slot] += own_mass * strength * springs.weights.x;
        }
    }
    sum = workgroup_reduce(sum, lane);
    if lane == 0u { sums[group] = sum; }
}
