//! Buffers that several jobs derive from the same others, kept for as long as one of the jobs holds them.

use std::sync::{Arc, Weak};

use bytemuck::Pod;
use parking_lot::Mutex;

use super::Buffer;
use super::allocation::Allocation;
use crate::Result;

#[derive(Clone, Debug, Default)]
pub(super) struct SharedBuffers(Arc<Mutex<Vec<Entry>>>);

#[derive(Debug)]
struct Entry {
    purpose: &'static str,
    sources: Vec<Weak<Allocation>>,
    buffer: Weak<Allocation>,
}

impl SharedBuffers {
    pub(super) fn get_or_make<T: Pod>(
        &self,
        purpose: &'static str,
        sources: &[Buffer<u32>],
        make: impl FnOnce() -> Result<Buffer<T>>,
    ) -> Result<Buffer<T>> {
        let sources: Vec<_> = sources.iter().map(Buffer::downgrade).collect();
        let mut entries = self.0.lock();
        entries.retain(|entry| entry.buffer.strong_count() > 0);
        let is_it = |entry: &&Entry| {
            entry.purpose == purpose && entry.sources.iter().map(Weak::as_ptr).eq(sources.iter().map(Weak::as_ptr))
        };
        if let Some(allocation) = entries.iter().filter(is_it).find_map(|entry| entry.buffer.upgrade()) {
            return Ok(Buffer::new(allocation));
        }
        let buffer = make()?;
        entries.push(Entry { purpose, sources, buffer: buffer.downgrade() });
        Ok(buffer)
    }
}
