//! Reading buffers back without waiting, through a ring of mappable buffers.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Buffer, Gpu};
use crate::memory::zeros;
use crate::{Error, Result};

const MOST_IDLE_BYTES: u64 = 256 << 20;
const MOST_IDLE_SLOTS: usize = 256;
/// The first touch of a page costs more than the copy, so threads share a large one in pieces of this size.
const PIECE: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct StagingRing {
    gpu: Gpu,
    idle: Arc<Mutex<VecDeque<wgpu::Buffer>>>,
}

/// A staging buffer on lease, with the buffer that is copied into it.
#[derive(Debug)]
struct Slot {
    source: Buffer<u32>,
    staging: wgpu::Buffer,
    /// Whether mapping it has worked, once that has been tried.
    mapped: OnceLock<bool>,
    ring: StagingRing,
}

/// Copies that are encoded, and wait for their submit.
#[derive(Debug)]
pub(crate) struct Download(Vec<Slot>);

/// Copies that have arrived.
#[derive(Debug)]
pub(crate) struct Downloaded(Vec<Slot>);

impl StagingRing {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), idle: Arc::default() }
    }

    /// Makes sure that `sources` can be downloaded later without an allocation.
    pub(crate) fn reserve<'a>(&self, sources: impl IntoIterator<Item = &'a Buffer<u32>>) -> Result<()> {
        self.lease_all(sources).map(drop)
    }

    pub(crate) fn download<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        sources: impl IntoIterator<Item = &'a Buffer<u32>>,
    ) -> Result<Download> {
        let slots = self.lease_all(sources)?;
        for Slot { source, staging, .. } in &slots {
            encoder.copy_buffer_to_buffer(source.raw(), source.offset(), staging, 0, source.byte_len());
            self.gpu.count(|usage| usage.downloaded_bytes += source.byte_len());
        }
        Ok(Download(slots))
    }

    fn lease_all<'a>(&self, sources: impl IntoIterator<Item = &'a Buffer<u32>>) -> Result<Vec<Slot>> {
        let lease = |source: &Buffer<u32>| {
            // Sizes are rounded up by at most a sixteenth, so that a graph which grows a little finds its old buffers.
            let grain = (source.byte_len().next_power_of_two() / 32).max(64);
            let size = source.byte_len().max(1).next_multiple_of(grain).min(self.gpu.limits().max_buffer_size);
            let staging = self.lease(size)?;
            Ok(Slot { source: source.clone(), staging, mapped: OnceLock::new(), ring: self.clone() })
        };
        sources.into_iter().map(lease).collect()
    }

    fn lease(&self, size: u64) -> Result<wgpu::Buffer> {
        let mut idle = self.idle.lock();
        if let Some(buffer) = idle.iter().position(|buffer| buffer.size() == size).and_then(|at| idle.remove(at)) {
            return Ok(buffer);
        }
        drop(idle);
        self.gpu.count(|usage| usage.allocations += 1);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some("staging"), size, usage, mapped_at_creation: false };
        self.gpu.guard(|| Ok(self.gpu.device().create_buffer(&descriptor)))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(&is_mapped) = self.mapped.get() {
            if !is_mapped {
                return;
            }
            let unmapped = self.ring.gpu.guard(|| {
                self.staging.unmap();
                Ok(())
            });
            if unmapped.is_err() {
                return;
            }
        }
        let mut idle = self.ring.idle.lock();
        idle.push_front(self.staging.clone());
        idle.truncate(MOST_IDLE_SLOTS);
        while idle.iter().map(wgpu::Buffer::size).sum::<u64>() > MOST_IDLE_BYTES {
            idle.pop_back();
        }
    }
}

impl Download {
    /// Call this after the submit. `arrived` runs on whichever thread polls the device, so it should only send.
    pub(crate) fn on_arrival(self, arrived: impl FnOnce(Downloaded) + Send + Sync + 'static) {
        let stagings: Vec<_> = self.0.iter().map(|slot| slot.staging.clone()).collect();
        let shared = Arc::new((self.0, arrived));
        // Each callback holds a share, and whoever gives up the last one delivers.
        let deliver = |share| Arc::into_inner(share).map(|(slots, arrived): (_, _)| call(arrived, slots));
        for (index, staging) in stagings.iter().enumerate() {
            let share = shared.clone();
            staging.map_async(wgpu::MapMode::Read, .., move |outcome| {
                share.0[index].mapped.get_or_init(|| outcome.is_ok());
                deliver(share);
            });
        }
        deliver(shared);
    }
}

fn call(arrived: impl FnOnce(Downloaded), slots: Vec<Slot>) {
    arrived(Downloaded(slots));
}

impl Downloaded {
    pub(crate) fn get<T: Pod>(&self, source: &Buffer<T>) -> Result<Vec<T>> {
        let slot = (self.0.iter().find(|slot| slot.source.is_same(source)))
            .ok_or_else(|| Error::NotLoaded("this buffer was not read back; name it in `Plan::read`".into()))?;
        slot.ring.gpu.guard(|| {
            if slot.mapped.get() != Some(&true) {
                return Err(Error::DeviceLost("a result could not be read".into()));
            }
            let (mapped, mut values) = (slot.staging.get_mapped_range(..), zeros(source.len()));
            let bytes: &[u8] = &mapped;
            let pieces = bytemuck::cast_slice_mut::<T, u8>(&mut values).par_chunks_mut(PIECE);
            pieces.zip(bytes.par_chunks(PIECE)).for_each(|(to, from)| to.copy_from_slice(&from[..to.len()]));
            Ok(values)
        })
    }
}
