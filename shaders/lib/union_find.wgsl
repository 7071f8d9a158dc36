// Disjoint sets that many threads unite at once. A parent is less than its child, so a root is its set's least node.

var<storage, read_write> parents: array<atomic<u32>>;

fn find(node: u32) -> u32 {
    var child = node;
    var parent = atomicLoad(&parents[child]);
    while parent < child {
        let grandparent = atomicLoad(&parents[parent]);
        if grandparent < parent { atomicMin(&parents[child], grandparent); }
        child = parent;
        parent = grandparent;
    }
    return child;
}

fn unite(a: u32, b: u32) {
    var roots = vec2u(find(a), find(b));
    // A try fails because another thread has hooked the higher root, which leaves one set fewer.
    while roots.x != roots.y {
        let high = max(roots.x, roots.y);
        if atomicCompareExchangeWeak(&parents[high], high, min(roots.x, roots.y)).exchanged { return; }
        roots = vec2u(find(roots.x), find(roots.y));
    }
}
