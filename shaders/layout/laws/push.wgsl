// What all laws of push share. A field is a force before `push_strength` and the pushed node's own mass. The law declares:
//
//     fn falloff(d2: f32) -> f32     the field of a unit mass at offset d is d times this, where d2 = dot(d, d)

struct PushLaw {
    push_strength: f32,
    floor: f32, // nearer than this, a node pushes as if it were at this distance, fading to nothing at zero
    floor_squared: f32,
    seed: u32,
    core: f32, // of a SOFT push
    contact_strength: f32,
}

var<uniform> law: PushLaw;

// The length over which the field of a source is smooth, at distance `d` from it. So a small cell of a SOFT push stands
// for its nodes however near it is.
fn smooth_distance(d: f32) -> f32 {
    if SOFT { return length(vec2f(max(d, 0.0), 0.5 * law.core)); }
    return d;
}

// What a SOFT push adds to the falloff between nodes that touch, which the pull would otherwise draw onto one point.
// Its reach is too short to count in a cell of the tree. A bump with an edge would make crowded nodes clump.
fn contact_falloff(d2: f32) -> f32 {
    if !SOFT { return 0.0; }
    return law.contact_strength * exp(-d2 * (19.0 / (law.core * law.core)));
}

// What a SOFT push adds to a node's stiffness, from the sum of its partners' masses times their falloffs. The
// partners on all sides mostly cancel, so a share of that sum is enough.
fn push_stiffness(own_mass: f32, falloffs: f32) -> f32 { return 0.25 * law.push_strength * own_mass * falloffs; }

// The field between two nodes at one point: as strong as at the floor, and opposite for the other node.
fn kick(own: u32, other: u32) -> Vec {
    let pair = hash_pair(hash_pair(min(own, other), max(own, other)), law.seed);
    let direction = normalize(narrow(hashed_point(pair)));
    return direction * (select(-law.floor, law.floor, own < other) * falloff(0.0));
}
