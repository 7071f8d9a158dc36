//! The one set of timestamp queries of a device. Metal allows about 32, and wgpu gives up a device that refuses one.

use std::sync::atomic::{AtomicU32, Ordering};

/// Batches take its queries in turn, and give none back: each copies its own out before the queue runs the next.
#[derive(Debug)]
pub(super) struct QueryRing {
    pub set: wgpu::QuerySet,
    next: AtomicU32,
}

impl QueryRing {
    pub(super) const SIZE: u32 = wgpu::QUERY_SET_MAX_QUERIES;

    pub(super) fn new(device: &wgpu::Device) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: Self::SIZE };
        Self { set: device.create_query_set(&descriptor), next: AtomicU32::new(0) }
    }

    /// The first of `count` queries in a row. They are those that have rested longest, as batches may overlap a little.
    pub(super) fn take(&self, count: u32) -> u32 {
        let first = |next: u32| if next + count <= Self::SIZE { next } else { 0 };
        first(self.next.update(Ordering::Relaxed, Ordering::Relaxed, |next| first(next) + count))
    }
}
