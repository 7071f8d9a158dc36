// The entry point between two waves. It swaps the queues, and the algorithm's `next_wave` says what follows.

var<storage, read_write> upcoming: Wave;

@compute @workgroup_size(1)
fn main() {
    if idle(0u) || upcoming.mode == OVER { return; }
    var ended = upcoming;
    ended.index++;
    ended.short_rows = atomicExchange(&queues.short_rows, 0u);
    ended.pieces = atomicExchange(&queues.pieces, 0u);
    let arcs = atomicExchange(&queues.arcs, 0u);
    let least = ~atomicExchange(&queues.inverted_least, 0u);
    let next = next_wave(ended, Found((ended.short_rows | ended.pieces) != 0u, arcs, least));
    upcoming = next;
    if next.mode == OVER { control.stop = STOP_CONVERGED; }
}
