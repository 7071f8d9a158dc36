//! Large buffers that nothing uses. A driver takes as long to allocate one as a job takes to work on it, and as long again
//! to free it. So each waits a moment for another use, and a thread of its own then frees it.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

use bevy_platform::time::Instant;
use parking_lot::{Condvar, Mutex, MutexGuard};

/// The allocator cuts buffers from blocks, and gives a block back with its last one. Smaller buffers rarely need a new block.
pub(super) const LEAST_SPARE: u64 = 3 << 20;
const WAIT: Duration = Duration::from_millis(500);
/// A buffer may be too large by no more than this share of the room, since its new use may last.
const WASTE_ONE_IN: u64 = 16;

/// Those of every engine in the process, which may share a card.
static ALL: Mutex<Vec<Weak<(Mutex<State>, Condvar)>>> = Mutex::new(Vec::new());

#[derive(Clone, Debug)]
pub(super) struct SpareBuffers(Arc<(Mutex<State>, Condvar)>);

#[derive(Debug, Default)]
struct State {
    /// The oldest first, with the time at which it is due to be freed.
    buffers: VecDeque<(Instant, wgpu::Buffer)>,
    /// More bytes than this are freed without a wait. With none, the caller frees them.
    room: Option<u64>,
    freeing: Option<JoinHandle<()>>,
    is_freeing: bool,
}

impl SpareBuffers {
    pub(super) fn new(room: Option<u64>) -> Self {
        let shared = Arc::new((Mutex::new(State { room, ..State::default() }), Condvar::new()));
        let mut all = ALL.lock();
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&shared));
        Self(shared)
    }

    /// Unless it `may_serve` again, it is only freed.
    pub(super) fn add(&self, buffer: &wgpu::Buffer, may_serve: bool) {
        let mut state = self.0.0.lock();
        if state.room.is_none() {
            return;
        }
        if !state.is_freeing {
            let (spare, thread) = (self.clone(), std::thread::Builder::new().name("springfield".into()));
            let Ok(freeing) = thread.spawn(move || spare.free_when_due()) else { return };
            (state.freeing, state.is_freeing) = (Some(freeing), true);
        }
        state.buffers.push_back((Instant::now() + WAIT * u32::from(may_serve), buffer.clone()));
        self.0.1.notify_one();
    }

    /// The smallest that holds `size` bytes, unless it is far too large. It still has its old contents.
    pub(super) fn take(&self, size: u64) -> Option<wgpu::Buffer> {
        let State { buffers, room, .. } = &mut *self.0.0.lock();
        let most = size + size.min((*room)? / WASTE_ONE_IN);
        let sizes = buffers.iter().map(|(_, buffer)| buffer.size()).zip(0..);
        let (_, index) = sizes.filter(|(own, _)| (size..=most).contains(own)).min()?;
        buffers.remove(index).map(|(_, buffer)| buffer)
    }

    /// Frees those that any engine has now.
    pub(super) fn free_everywhere() {
        let all: Vec<_> = ALL.lock().iter().filter_map(Weak::upgrade).collect();
        for shared in all {
            let buffers = std::mem::take(&mut shared.0.lock().buffers);
            drop(buffers);
        }
    }

    /// Frees its own, and keeps none from now on. That leaves no thread in the driver.
    pub(super) fn close(&self) {
        let mut state = self.0.0.lock();
        state.room = None;
        let freeing = state.freeing.take();
        drop(state);
        self.0.1.notify_one();
        freeing.map(JoinHandle::join);
    }

    fn free_when_due(&self) {
        let mut state = self.0.0.lock();
        while let Some(&(due, _)) = state.buffers.front() {
            let bytes: u64 = state.buffers.iter().map(|(_, buffer)| buffer.size()).sum();
            match due.checked_duration_since(Instant::now()).filter(|_| Some(bytes) <= state.room) {
                Some(wait) => _ = self.0.1.wait_for(&mut state, wait),
                None => {
                    let oldest = state.buffers.pop_front();
                    MutexGuard::unlocked(&mut state, || drop(oldest));
                }
            }
        }
        state.is_freeing = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{BufferPool, Gpu, GpuOptions, StagingRing};

    const WORDS: usize = LEAST_SPARE as usize / 4;

    fn contents(pool: &BufferPool, buffer: &crate::gpu::Buffer<u32>) -> Vec<u32> {
        let (gpu, (sender, receiver)) = (pool.gpu(), crossbeam_channel::bounded(1));
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let download = StagingRing::new(gpu).download(&mut encoder, [buffer]).unwrap();
        gpu.submit(vec![encoder.finish()]);
        download.on_arrival(Instant::now(), move |arrived| sender.send(arrived).unwrap());
        gpu.flush().unwrap();
        receiver.recv().unwrap().get(buffer).unwrap()
    }

    #[test]
    fn a_buffer_that_is_used_again_is_like_a_new_one() {
        let pool = BufferPool::new(&Gpu::open().unwrap());
        // Its writes are still waiting for a submit when it is dropped.
        let first = pool.upload(&vec![7u32; WORDS + 1000]).unwrap().raw().clone();
        let second = pool.zeroed::<u32>(WORDS + 1).unwrap();
        assert!(*second.raw() == first && contents(&pool, &second).iter().all(|&word| word == 0));
        assert_eq!(second.binding().size.unwrap().get(), LEAST_SPARE + 64);
        assert_eq!(pool.gpu().usage().bytes, LEAST_SPARE + 64);
        let nines = vec![9u32; WORDS];
        drop(second);
        let third = pool.upload(&nines).unwrap();
        assert!(*third.raw() == first && contents(&pool, &third).iter().all(|&word| word == 9));
        pool.close().unwrap();
    }

    #[test]
    fn none_is_kept_under_a_limit_or_by_a_closed_pool() {
        let limited = BufferPool::new(&Gpu::open_with(GpuOptions::default().memory_limit(1 << 30)).unwrap());
        let closed = BufferPool::new(&Gpu::open().unwrap());
        closed.close().unwrap();
        for pool in [limited, closed] {
            let first = pool.zeroed::<u32>(WORDS).unwrap().raw().clone();
            assert!(*pool.zeroed::<u32>(WORDS).unwrap().raw() != first);
        }
    }

    #[test]
    fn all_are_freed_without_another_call() {
        let buffer = BufferPool::new(&Gpu::open().unwrap()).zeroed::<u32>(64).unwrap();
        for room in [0, u64::MAX] {
            let spare = SpareBuffers::new(Some(room));
            spare.add(buffer.raw(), true);
            let freeing = spare.0.0.lock().freeing.take();
            freeing.unwrap().join().unwrap();
            assert!(spare.take(256).is_none());
        }
    }
}
