// Works out the strength of each copied arc, so that attraction need not do so in every iteration.

struct Params {
    invert: u32,
    weight_offset: f32, // with the scale, this normalises
    weight_scale: f32,
    influence: f32,
}

var<uniform> params: Params;
var<uniform> total_mass: f32;
var<storage> node: array<u32>;
var<storage> offsets: array<u32>;
var<storage> weights: array<f32>;
var<storage> out_degrees: array<u32>;
var<storage> mass: array<f32>;
var<storage> arcs: array<vec4u>;
var<storage, read_write> strengths: array<vec4f>;

fn strength_of(weight: f32) -> f32 {
    var strength = weight;
    if params.invert == 1u && weight > 0.0 { strength = 1.0 / weight; }
    strength = (strength - params.weight_offset) * params.weight_scale;
    if strength <= 0.0 { return 0.0; }
    return select(pow(strength, params.influence), strength, params.influence == 1.0);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    let share = share_of(group, lane);
    if idle(group) || share.slot == tiers.count { return; }
    let index = node[share.slot];
    let first = offsets[index];
    let degree = offsets[index + 1u] - first;
    for (var four = share.lane; 4u * four < degree; four += share.lanes) {
        let place = row_start[share.slot] + four;
        var strength = vec4f(1.0);
        for (var part = 0u; part < 4u; part++) {
            let arc = min(4u * four + part, degree - 1u);
            if WEIGHTED { strength[part] = strength_of(weights[first + arc]); }
            if DISSUADE_HUBS {
                let source = select(arcs[place][part], share.slot, arc < out_degrees[index]);
                strength[part] *= total_mass / f32(tiers.count) / mass[source];
            }
        }
        strengths[place] = strength;
    }
}
