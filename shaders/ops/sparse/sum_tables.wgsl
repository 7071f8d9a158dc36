// Hash tables in storage that add up amounts by key. It needs lib/hash.

// Pairs of a key plus 1 and its sum. Whoever uses them leaves them all 0.
var<storage, read_write> slots: array<atomic<u32>>;

// Adds to the table of `size` slots from `first` on, and returns the key's sum so far.
fn add_to_table(first: u32, size: u32, key: u32, amount: u32) -> u32 {
    var slot = hash(key) % size;
    for (var passed = 0u; passed < size;) {
        let word = 2u * (first + slot);
        let claim = atomicCompareExchangeWeak(&slots[word], 0u, key + 1u);
        if claim.exchanged || claim.old_value == key + 1u { return atomicAdd(&slots[word + 1u], amount) + amount; }
        // A weak exchange may fail on a free slot, which is then tried again.
        if claim.old_value != 0u {
            passed++;
            slot = select(slot + 1u, 0u, slot + 1u == size);
        }
    }
    return 0u;
}
