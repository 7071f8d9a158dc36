// How far each component moves in this iteration, on the axes that nothing holds: off the discs that it makes way for,
// or else back towards the largest if it has strayed. One that is clear and near stays.

// It looks at this many of the largest components, and at as many of the others in turn.
const LOOKED_AT = 256u;
const RATE = 0.2;
const LONGEST_SHIFT = 0.02; // of the largest one's radius
const MARGIN = 0.7; // round a disc, in spacings
// More than 1, so that a disc between others always gets out.
const OUTWARDS = 1.1;

// The less firmly held one makes way, and else the smaller. The largest does not flee from a node that is dragged.
fn makes_way(own: u32, other: u32) -> bool {
    let held = discs[other].held;
    let firmness = select(countOneBits(held & ~PINNED), 4u, (held & PINNED) != 0u && own > 0u);
    let own_firmness = countOneBits(discs[own].held);
    return firmness > own_firmness || (firmness == own_firmness && other < own);
}

fn direction(offset: Vec, free: Vec, own: u32) -> Vec {
    let along = offset * free;
    return normalize(select(narrow(hashed_point(own)) * free, along, dot(along, along) > 1e-30));
}

fn room_of(component: u32, spacing: f32) -> f32 {
    return discs[component].radius + MARGIN * discs[component].scale * spacing;
}

// How far two components are from leaving each other room, which is negative if they do.
fn overlap_of(larger: u32, smaller: u32, spacing: f32) -> f32 {
    let offset = narrow(discs[smaller].centre - discs[larger].centre);
    if larger > 0u || DIM == 3u { return room_of(larger, spacing) + room_of(smaller, spacing) - length(offset); }
    var outside = -3e38;
    for (var index = 0u; index < SIDES; index++) {
        outside = max(outside, dot(offset, outward(index)) - bitcast<f32>(atomicLoad(&outline[index])));
    }
    return room_of(smaller, spacing) - outside;
}

fn each(own: u32) {
    let count = packed_count();
    if own >= count { return; }
    let centre = narrow(discs[own].centre);
    let radius = discs[own].radius;
    let free = narrow(select(vec3f(), vec3f(1.0), (vec3u(discs[own].held) & (vec3u(1u, 2u, 4u) | vec3u(PINNED))) == vec3u()));
    if largest(free) == 0.0 { return; }
    let widest = discs[0].radius;
    let spacing = spacing_for(widest);

    var push = Vec();
    var overlaps = 0.0;
    var clearance = 3e38;
    for (var index = 0u; index < min(count, 2u * LOOKED_AT); index++) {
        var other = index;
        if count > 2u * LOOKED_AT && index >= LOOKED_AT {
            other = LOOKED_AT + (state.age * LOOKED_AT + index) % (count - LOOKED_AT);
        }
        if !makes_way(own, other) { continue; }
        let offset = centre - narrow(discs[other].centre);
        let overlap = overlap_of(min(own, other), max(own, other), spacing);
        clearance = min(clearance, -overlap);
        if overlap > 0.0 {
            push += overlap * direction(offset, free, own);
            overlaps += overlap;
        }
    }
    let from_largest = centre - narrow(discs[0].centre);
    if own > 0u && overlaps > 0.0 {
        push += OUTWARDS * overlaps * direction(from_largest, free, own);
    } else if own > 0u {
        // As far as the rings of a packing would reach, or the corners of the page.
        let rings = length(vec2f(widest, 2.0 * spacing * side_of(params.nodes - starts[1])));
        let outer = max(rings, state.page_reach * widest) + 2.0 * spacing;
        let way = max(min(length(from_largest) - radius - outer, clearance), 0.0);
        push = -way * free * from_largest / max(length(from_largest), spacing);
    }
    let size = RATE * length(push);
    if size < 0.01 * discs[own].scale * spacing { return; }
    let longest = max(LONGEST_SHIFT * max(widest, length(from_largest)), 0.1 * spacing);
    discs[own].shift = widen(RATE * push * min(1.0, longest / size));
    state.packing = PACKS_MOVING;
}
