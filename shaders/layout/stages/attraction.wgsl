// K2: starts each node's force with the pull of its edges and of gravity. The law of the pull declares:
//
//     fn strengths_of(weights: vec4f) -> vec4f                      the factors on the pulls of four arcs
//     fn pull_of(offset: Vec, weight: f32, radii: vec2f) -> Vec     of an arc to `offset`, before its factor
//     fn stiffness_of(d: f32) -> f32                                how fast that pull can grow with a step

struct Params {
    pull_strength: f32,
    spacing: f32,
    floor: f32,
}

var<uniform> params: Params;
var<uniform> state: State;
var<storage> position: array<Vec>;
var<storage> mass: array<f32>;
var<storage> radius: array<f32>;
var<storage> arcs: array<vec4u>;
var<storage> strengths: array<vec4f>;
var<storage, read_write> force: array<Vec>;
var<storage, read_write> stiffness: array<f32>;

var<workgroup> pulls: array<Vec, 256>;
var<private> row_stiffness: f32;

fn arc_pull(other: u32, offset: Vec, weight: f32, own_radius: f32) -> Vec {
    var radii = vec2f();
    if OVERLAP { radii = vec2f(own_radius, radius[other]); }
    return pull_of(offset, weight, radii);
}

fn row_pull(share: Share, own: Vec) -> Vec {
    var own_radius = 0.0;
    if OVERLAP { own_radius = radius[share.slot]; }
    var sum = Vec();
    let span = span_of(share.slot);
    var next = vec4u();
    if span.first + share.lane < span.end { next = arcs[span.first + share.lane]; }
    for (var four = span.first + share.lane; four < span.end; four += share.lanes) {
        // The next four are on their way while these are gathered.
        let other = next;
        if four + share.lanes < span.end { next = arcs[four + share.lanes]; }
        var weight = vec4f(1.0);
        var strength = vec4f(1.0);
        if WEIGHTED {
            weight = strengths[four];
            strength = strengths_of(weight);
        }
        let offsets = array(position[other.x] - own, position[other.y] - own, position[other.z] - own, position[other.w] - own);
        sum += (strength.x * arc_pull(other.x, offsets[0], weight.x, own_radius) + strength.y * arc_pull(other.y, offsets[1], weight.y, own_radius))
            + (strength.z * arc_pull(other.z, offsets[2], weight.z, own_radius) + strength.w * arc_pull(other.w, offsets[3], weight.w, own_radius));
        if RELAXING {
            let each = vec4f(stiffness_of(length(offsets[0])), stiffness_of(length(offsets[1])), stiffness_of(length(offsets[2])), stiffness_of(length(offsets[3])));
            row_stiffness += dot(select(strength, vec4f(), other == vec4u(share.slot)), each);
        }
    }
    return sum;
}

// The row's total, in its first lane.
fn sum_lanes(value: Vec, lanes: u32, lane: u32) -> Vec {
    var sum = value;
    for (var stride = 1u; stride < lanes; stride *= 8u) {
        pulls[lane] = sum;
        workgroupBarrier();
        let span = min(8u * stride, lanes);
        // FXC refuses the next round's barrier if this loop is inside the branch.
        for (var other = stride; other < span; other += stride) {
            if (lane & (span - 1u)) == 0u { sum += pulls[lane + other]; }
        }
        workgroupBarrier();
    }
    return sum;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if idle(group) { return; }
    let share = share_of(group, lane);
    var own = Vec();
    var pull = Vec();
    if share.slot < tiers.count {
        own = position[share.slot];
        pull = row_pull(share, own);
    }
    if TIERED {
        pull = sum_lanes(pull, share_of(group, 0u).lanes, lane);
        if RELAXING { row_stiffness = sum_lanes(Vec(row_stiffness), share_of(group, 0u).lanes, lane).x; }
    }
    if share.slot < tiers.count && share.lane == 0u {
        let own_mass = mass[share.slot];
        let strength = damped(params.pull_strength, own_mass);
        let inwards = gravity_centre() - own;
        var before = own_mass * (gravity_tension(inwards) * inwards);
        if WINDOWED {
            if tiers.first_four > 0u { before = force[share.slot]; }
        }
        force[share.slot] = strength * pull + before;
        if RELAXING {
            let so_far = select(own_mass * gravity_tension(inwards), stiffness[share.slot], tiers.first_four > 0u);
            stiffness[share.slot] = strength * row_stiffness + so_far;
        }
    }
}
