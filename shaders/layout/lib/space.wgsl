// Three dimensions. A body packs a position and a mass into one load.

const DIM = 3u;
alias Vec = vec3f;

fn narrow(v: vec3f) -> Vec { return v; }
fn widen(v: Vec) -> vec3f { return v; }
fn largest(v: Vec) -> f32 { return max(v.x, max(v.y, v.z)); }

fn body_of(position: Vec, mass: f32) -> vec4f { return vec4f(position, mass); }
fn body_position(body: vec4f) -> Vec { return body.xyz; }
fn body_mass(body: vec4f) -> f32 { return body.w; }
