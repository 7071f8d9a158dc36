// What the kernels of anchors share.

struct Anchor {
    place: vec3f,
    node: u32,
    strength: vec3f, // on each axis: 0 where the node is free, and less where it is held firmly
}

var<storage> anchors: array<Anchor>;
var<storage> slot_of: array<u32>;
