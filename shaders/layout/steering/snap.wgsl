// Puts each node on its firm anchor, and notes the axes that it is held on.

var<storage, read_write> position: array<Vec>;

fn each(index: u32) {
    let anchor = anchors[index];
    let slot = slot_of[anchor.node];
    let strength = narrow(anchor.strength);
    position[slot] = select(position[slot], narrow(anchor.place), strength < Vec());
    let axes = select(vec3u(), vec3u(1u, 2u, 4u), widen(strength) != vec3f());
    tie(anchor.node, axes.x | axes.y | axes.z | select(0u, FIRM, any(strength < Vec())));
}
