// Ends the vote of hubs. LANES threads for each piece empty a share of its row's table, and a row's first chooses.

var<storage, read_write> slots: array<vec2u>;

fn each(thread: u32) {
    let index = thread / LANES;
    let piece = pieces[index];
    if !wanted(piece.row) { return; }
    let place = piece.number * LANES + thread % LANES;
    for (var slot = place; slot < piece.slot_count; slot += piece.count * LANES) {
        slots[piece.first_slot + slot] = vec2u(0u);
    }
    if place > 0u { return; }
    var best = vec2u(0u, NONE);
    for (var other = index; other < index + piece.count; other++) {
        best = better(best, vec2u(pieces[other].best_score, pieces[other].best_key));
    }
    if best.x > 0u { choose(piece.row, best.y, best.x); }
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
