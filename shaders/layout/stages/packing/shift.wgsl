// Moves each component as a whole.

fn each(slot: u32) {
    if packed_count() == 0u { return; }
    let component = labels[node[slot]];
    if component < packed_count() { position[slot] += narrow(discs[component].shift); }
}
