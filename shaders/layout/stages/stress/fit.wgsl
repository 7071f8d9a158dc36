// What the stress needs to know of the whole layout, and the sums over the nodes that it is found from.

const PIVOTS = 64u;

struct Fit {
    centre: vec3f, // of the pivots
    hop: f32, // the length of a hop that suits the distances from them best
    // A pivot does not feel the springs to it, so they would push, turn and swell the whole layout for ever, until its
    // clusters tear. Each unit of mass loses this force, and that of this spin and this swell about the centre.
    drift: vec3f,
    swell: f32,
    spin: vec3f,
    watched_score: f32, // the measure of stress, when the drift was last measured
    best_score: f32, // the least that it has been
    places: array<vec4f, PIVOTS>, // of the pivots
}

// The force and the mass; the torque and the inertia; the weighted sums of d², of d times hops and of hops², and the virial.
alias Reduced = mat3x4f;

fn combine(a: Reduced, b: Reduced) -> Reduced { return a + b; }
