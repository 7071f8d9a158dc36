//! The uniforms of one job that never change. Most of its dispatches have the same few, and each upload costs more than
//! the rest of making a dispatch.

use std::sync::{Arc, Weak};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::allocation::Allocation;
use super::{Buffer, BufferPool};
use crate::Result;

#[derive(Clone, Debug, Default)]
pub(super) struct Uniforms(Arc<Mutex<HashMap<Vec<u32>, Weak<Allocation>>>>);

impl Uniforms {
    pub(super) fn holding(&self, pool: &BufferPool, words: &[u32]) -> Result<Buffer<u32>> {
        if let Some(allocation) = self.0.lock().get(words).and_then(Weak::upgrade) {
            return Ok(Buffer::new(allocation));
        }
        // A frame must not wait for a worker's upload.
        let buffer = pool.upload(words)?;
        let mut all = self.0.lock();
        if all.len() == all.capacity() {
            all.retain(|_, buffer| buffer.strong_count() > 0);
        }
        all.insert(words.to_vec(), buffer.downgrade());
        Ok(buffer)
    }
}
