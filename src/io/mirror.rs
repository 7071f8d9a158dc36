//! Formats that list an undirected edge twice.

use hashbrown::HashMap;

use super::ReadOptions;

/// An undirected matrix or adjacency list names each edge from both its ends. This pairs the two up.
pub(super) struct Mirror {
    /// The edges that have not yet been seen from their other end, with their weights. `None` in a directed graph.
    unpaired: Option<HashMap<([u32; 2], u64), u32>>,
}

impl Mirror {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self { unpaired: (options.directed == Some(false)).then(HashMap::new) }
    }

    pub(super) fn is_new(&mut self, [source, target]: [u32; 2], weight: f64) -> bool {
        let Some(unpaired) = self.unpaired.as_mut().filter(|_| source != target) else { return true };
        if let Some(count) = unpaired.get_mut(&([target, source], weight.to_bits())).filter(|count| **count > 0) {
            *count -= 1;
            return false;
        }
        *unpaired.entry(([source, target], weight.to_bits())).or_default() += 1;
        true
    }
}
