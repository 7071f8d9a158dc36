// Works out the strength of each copied arc, so that attraction need not do so in every iteration.

struct Params {
    invert: u32,
    weight_offset: f32, // with the scale, this normalises
    weight_scale: f32,
    influence: f32,
}

var<uniform> params: Params;
var<uniform> total_mass: f32;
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
    let row = source_row(share.slot);
    let span = span_of(share.slot);
    for (var place = span.first + share.lane; place < span.end; place += share.lanes) {
        let four = four_of(row, place - span.origin);
        if !any(four.here) { continue; }
        var strength = vec4f(1.0);
        if WEIGHTED {
            let weight = vec4f(weights[four.at.x], weights[four.at.y], weights[four.at.z], weights[four.at.w]);
            strength = vec4f(strength_of(weight.x), strength_of(weight.y), strength_of(weight.z), strength_of(weight.w));
        }
        if DISSUADE_HUBS {
            let sources = select(arcs[place], vec4u(share.slot), four.in_row < vec4u(out_degrees[node[share.slot]]));
            let masses = vec4f(mass[sources.x], mass[sources.y], mass[sources.z], mass[sources.w]);
            strength *= total_mass / f32(tiers.count) / masses;
        }
        var kept = vec4f();
        if four.split { kept = strengths[place]; }
        strengths[place] = select(kept, strength, four.here);
    }
}
