// Some software drivers silently end all loops of a thread that has run too many. This one then ends early too.
fn loops_were_cut() -> bool {
    var trips = 0u;
    // The bound comes from a buffer, so that no compiler unrolls the loop.
    for (var trip = 0u; trip < launch.when_done + 2u; trip++) { trips = 2u * trips + 1u; }
    return trips < 3u;
}
