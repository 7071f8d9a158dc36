//! Room on the device for hash tables that add up amounts by key: see `ops/sparse/sum_tables.wgsl`.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::gpu::{Buffer, Context};
use crate::{Error, Result};

/// Work on more keys than this takes several rounds, which cost less than the memory would.
const USUAL_KEYS: usize = 1 << 24;
/// The slots that a user may ask for beyond those for its keys.
pub(super) const SPARE_SLOTS: usize = 4;

/// The tables are empty between uses, so clones share one buffer, which grows as needed.
#[derive(Clone, Default)]
pub(crate) struct SumTables(Arc<Mutex<Option<Buffer<[u32; 2]>>>>);

impl SumTables {
    /// For how many keys there is room at once, if one table has up to `longest`. It is well over that many.
    pub(super) fn room(context: &Context, longest: usize) -> Result<usize> {
        let limits = context.gpu().limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) as usize;
        let most = (bytes / 64 * 8 - SPARE_SLOTS) / 3 * 2;
        let limit = most - most / 8;
        if longest > limit {
            let what = "the number of nodes whose sums fit one binding of this adapter";
            return Err(Error::too_large(what, longest as u64, limit as u64));
        }
        Ok(USUAL_KEYS.max(2 * longest).min(most))
    }

    pub(super) fn slots(&self, context: &Context, count: usize) -> Result<Buffer<[u32; 2]>> {
        let mut kept = self.0.lock();
        match kept.as_ref().filter(|slots| slots.len() >= count) {
            Some(slots) => slots.slice(0..count),
            None => Ok(kept.insert(context.zeroed(count)?).clone()),
        }
    }
}

/// A table is at most two thirds full.
pub(super) fn slots_for(keys: usize) -> usize {
    keys + keys / 2
}
