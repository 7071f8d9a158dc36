// The groups whose tables are in use in this round: those that start within `stride` keys from `first_key`.

struct Round {
    first_key: u32,
    stride: u32,
}

var<uniform> this_round: Round;
var<storage> starts: array<u32>; // the room for keys in the tables before each group's

fn is_in_round(group: u32) -> bool {
    return starts[group] >= this_round.first_key && starts[group] - this_round.first_key < this_round.stride;
}

// As `slots_for` on the host.
fn first_slot(group: u32) -> u32 {
    let keys = starts[group] - this_round.first_key;
    return keys + keys / 2u;
}
