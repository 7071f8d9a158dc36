// Two dimensions. A body packs a position and a mass into one load.

const DIM = 2u;
alias Vec = vec2f;

fn narrow(v: vec3f) -> Vec { return v.xy; }
fn widen(v: Vec) -> vec3f { return vec3f(v, 0.0); }
fn largest(v: Vec) -> f32 { return max(v.x, v.y); }

fn body_of(position: Vec, mass: f32) -> vec4f { return vec4f(position, mass, 0.0); }
fn body_position(body: vec4f) -> Vec { return body.xy; }
fn body_mass(body: vec4f) -> f32 { return body.z; }
