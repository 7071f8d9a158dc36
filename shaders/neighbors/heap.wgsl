// Each query's list is a heap of `params.keep` entries, with the worst first.

var<storage, read_write> lists: array<Entry>;

// Puts `entry` in the place of the worst of the list that begins at `start`, and returns the new worst.
fn replace_worst(start: u32, entry: Entry) -> Entry {
    var worst = entry;
    var hole = 0u;
    for (var left = 1u; left < params.keep; left = 2u * hole + 1u) {
        let right = min(left + 1u, params.keep - 1u);
        var child = lists[start + left];
        let sibling = lists[start + right];
        let goes_right = precedes(child, sibling);
        if goes_right { child = sibling; }
        if !precedes(entry, child) { break; }
        if hole == 0u { worst = child; }
        lists[start + hole] = child;
        hole = select(left, right, goes_right);
    }
    lists[start + hole] = entry;
    return worst;
}
