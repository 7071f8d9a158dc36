// The entry point of one wave. Its workgroups stride over the work, whose amount only the device knows.

fn advance(thread: u32, threads: u32, lane_bits: u32) {
    let start = queue_start(wave.index);
    for (var item = thread; item < 32u * wave.pieces; item += threads) {
        let place = start + queue_sizes.node_count + 2u * (item / 32u);
        deal_piece(vec2u(queues.items[place], queues.items[place + 1u]), item);
    }
    for (var item = thread; item < (wave.short_rows << lane_bits); item += threads) {
        deal_short_row(queues.items[start + (item >> lane_bits)], item, 1u << lane_bits);
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let group = group_index(id);
    if wave.mode == OVER || PULLS != (wave.mode == PULL) { return; }
    let threads = 256u * launch.groups;
    // A small frontier waits on memory, so its rows get threads that would otherwise stand by.
    let lane_bits = select(2u, 4u, wave.short_rows <= threads / 64u);
    if wave.mode == ADVANCE && 256u * group >= max(32u * wave.pieces, wave.short_rows << lane_bits) { return; }
    // This comes last because it reads storage, and most workgroups of a thin wave have left by now.
    if idle(group) { return; }

    let thread = 256u * group + lane;
    begin_pushing(lane);
    if PULLS {
        sweep_rows(thread, threads);
    } else if wave.mode == ADVANCE {
        advance(thread, threads, lane_bits);
    } else if span.first_arc == 0u {
        for (var node = thread; node < queue_sizes.node_count; node += threads) { consider(node); }
    }
    end_pushing(lane);
    if loops_were_cut() { control.fault = FAULT_LOOP_CUT; }
}
