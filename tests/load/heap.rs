//! How much memory the process holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use springfield::gpu::Gpu;

static BYTES: AtomicU64 = AtomicU64::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.fetch_add(layout.size() as u64, Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size() as u64, Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What Rust code holds, wgpu's included.
pub fn host_bytes() -> u64 {
    BYTES.load(Relaxed)
}

/// What wgpu holds on the device, idle and staging buffers included. Metal does not tell.
pub fn device_bytes(gpu: &Gpu) -> u64 {
    gpu.device().generate_allocator_report().map_or(gpu.usage().bytes, |report| report.total_allocated_bytes)
}
