// What a layout knows of itself as a whole.

struct State {
    centroid: vec3f,
    rms_radius: f32,
    low: vec3f,
    mean_step: f32,
    high: vec3f,
    energy: f32,
    frame_centre: vec3f, // the cube that the curve key resolves evenly
    frame_half: f32,
    jitter: vec3f, // added in this iteration, on axes where the start is flat
    frame_reach: f32, // the farthest node, in half sides of the frame
    speed: f32,
    efficiency: f32,
    swing: f32,
    traction: f32,
    temperature: f32,
    cooling: f32,
    falls: u32, // of the energy, in a row
    age: u32, // iterations since the start or the last reheat
    warm: u32, // the positions are a layout already, so they get less heat
    pinned: u32, // the number of pinned nodes
    watched_radius: f32, // that of the watched nodes, when the drift was last measured
    step_limit: f32, // between discs
    quiet: u32, // iterations since then, or since the graph or the options last changed
    heat: f32, // the share of a warm start's temperature that this change needs
    last_energy: f32, // of the last move, which may have been an earlier plan's
    packing: u32,
    shrink: f32, // the share of their size that the first packing took from small components
    page_reach: f32, // how far out it put components, in radii of the largest
    spring_energy: f32, // of the anchors, when it was last measured
    spring_temperature: f32, // at that time
    springs_gain: u32, // they have, since the drift was last measured
    wandered: u32, // iterations that count beyond `quiet` towards cooling, for windows in which the stress did not fall
}

const PACKS_AT_END = 0u;
const PACKS_ALONG = 1u; // once the layout has been changed or steered
const PACKS_MOVING = 2u; // and a component has moved since the drift was last measured

// The length of a force, whose square may be past the range of f32.
fn magnitude(v: Vec) -> f32 {
    let scale = select(1.0, 0x1p-64f, largest(abs(v)) > 0x1p+60f);
    return length(v * scale) / scale;
}
