// What the kernels share that write a node's part of the search.

struct Params {
    pivot_count: u32,
    octets: u32,
}

var<uniform> params: Params;
var<storage, read_write> incoming: array<vec2u>;
var<storage, read_write> marks: array<vec4u>; // of each node, the pivots that it has seen, and then its frontier
var<storage, read_write> hops: array<u32>;

fn set_hops(node: u32, bits: vec2u, count: u32) {
    for (var half = 0u; half < 2u; half++) {
        for (var left = bits[half]; left != 0u; left &= left - 1u) {
            let pivot = 32u * half + firstTrailingBit(left);
            if pivot >= 8u * params.octets { return; }
            let word = 4u * params.octets * node + pivot / 2u;
            hops[word] = insertBits(hops[word], count, 16u * (pivot % 2u), 16u);
        }
    }
}
