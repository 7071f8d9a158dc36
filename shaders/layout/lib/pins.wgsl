// Pins are kept by node, so they survive renumbering.

var<uniform> state: State;
var<storage> node: array<u32>;
var<storage> pins: array<u32>;

fn is_pinned(slot: u32) -> bool {
    if state.pinned == 0u { return false; }
    let index = node[slot];
    return ((pins[index / 32u] >> (index % 32u)) & 1u) == 1u;
}
