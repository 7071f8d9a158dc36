// Damping by a node's own mass. That by the mass of an edge's source is part of the arcs' strengths.

struct HubDamping {
    by_own_mass: u32,
}

var<uniform> hub_damping: HubDamping;

fn damped(strength: f32, own_mass: f32) -> f32 { return strength / select(1.0, own_mass, hub_damping.by_own_mass == 1u); }
