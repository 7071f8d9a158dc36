// A row starts after the keys in the tables before its own. A group without a row agrees with the next that has one.

var<storage> slots: array<vec2u>;
var<storage> places: array<u32>;
var<storage> numbers: array<u32>;
var<storage, read_write> offsets: array<u32>;

fn each(group: u32) {
    if !is_in_round(group) { return; }
    let first = first_slot(group);
    var offset = places[first / 4u + 1u];
    for (var slot = first & ~3u; slot < first; slot++) { offset += u32(slots[slot].x != 0u); }
    offsets[numbers[group]] = offset;
}
