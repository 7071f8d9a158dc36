// Writes changed items to their places.

struct Params {
    words: u32, // of one item
}

var<uniform> params: Params;
// Each is a place, and then the item.
var<storage> changes: array<u32>;
var<storage, read_write> items: array<u32>;

fn each(index: u32) {
    let first = index * (params.words + 1u);
    for (var word = 0u; word < params.words; word++) {
        items[changes[first] * params.words + word] = changes[first + 1u + word];
    }
}
