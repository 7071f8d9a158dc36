// Works out the strength of each copied arc, so that attraction need not do so in every iteration.

struct Params {
    quantum: f32,
}

var<uniform> params: Params;
var<uniform> total_mass: f32;
var<storage> weights: array<u32>; // whole numbers of the quantum if COUNTED, and otherwise the bits of floats
var<storage> out_degrees: array<u32>;
var<storage> mass: array<f32>;
var<storage> arcs: array<vec4u>;
var<storage, read_write> strengths: array<vec4f>;

fn strength_of(arc: u32) -> f32 {
    return select(bitcast<f32>(weights[arc]), f32(weights[arc]) * params.quantum, COUNTED);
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
            strength = vec4f(strength_of(four.at.x), strength_of(four.at.y), strength_of(four.at.z), strength_of(four.at.w));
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
