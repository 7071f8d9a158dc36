//! One buffer of the device, which goes back to its pool when the last view of it is dropped.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Gpu;
use super::platform::IN_BROWSER;
use super::spare::{LEAST_SPARE, SpareBuffers};

/// Clearing a larger buffer from the host would cost more than allocating it.
pub(super) const LARGEST_KEPT: u64 = 1 << 20;
const MOST_KEPT: usize = 64;

/// Small buffers that nothing uses, the latest first.
#[derive(Clone, Debug, Default)]
pub(super) struct FreeList(Arc<Mutex<VecDeque<wgpu::Buffer>>>);

impl FreeList {
    pub(super) fn take(&self, size: u64) -> Option<wgpu::Buffer> {
        let mut free = self.0.lock();
        let index = free.iter().position(|buffer| buffer.size() == size)?;
        free.remove(index)
    }

    pub(super) fn clear(&self) {
        self.0.lock().clear();
    }
}

/// Batches in flight hold on to it, so the device is done with it when it is dropped.
#[derive(Debug)]
pub(super) struct Allocation {
    pub buffer: wgpu::Buffer,
    /// The bytes that were asked for.
    pub requested: u64,
    /// The same with their padding. A buffer that has served before may be longer still.
    pub size: u64,
    pub gpu: Gpu,
    pub free: FreeList,
    pub spare: SpareBuffers,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.gpu.count(|usage| usage.bytes -= self.size);
        if IN_BROWSER {
            // It would wait for the garbage collector. Nor is a small one kept, as it may yet turn out to be invalid.
            self.buffer.destroy();
        } else if self.buffer.size() <= LARGEST_KEPT {
            let mut free = self.free.0.lock();
            free.push_front(self.buffer.clone());
            let oldest = (free.len() > MOST_KEPT).then(|| free.pop_back());
            // Giving a buffer back to the driver is slow, and other threads want the list.
            drop((free, oldest));
        } else if self.size >= LEAST_SPARE {
            self.spare.add(&self.buffer, self.gpu.may_submit_from_workers());
        }
    }
}
