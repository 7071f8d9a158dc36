// A node as the kernels that draw get it.

struct NodeStyle {
    bits: u32, // its radius, with the flags in place of the lowest bits
    color: u32,
}

const HIDDEN = 1u;
const STANDS_OUT = 2u;
const IN_SET = 4u;
const FLAGS = 7u;
