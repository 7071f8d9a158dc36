// What anchors and an app's force do to each node, in four bits: one for each axis that they hold it on, and FIRM.

const ALL_AXES = 7u;
const FIRM = 8u;

var<storage, read_write> ties: array<atomic<u32>>;

fn tie(index: u32, bits: u32) {
    atomicOr(&ties[index / 8u], bits << (4u * (index % 8u)));
}

fn tied_axes(index: u32) -> u32 {
    return (atomicLoad(&ties[index / 8u]) >> (4u * (index % 8u))) & ALL_AXES;
}
