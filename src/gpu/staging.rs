//! Reading buffers back without waiting, through a ring of mappable buffers.
//!
//! wgpu does not learn of commands that fail on Metal, and a buffer would then hold an older result. So each download
//! also copies a serial number to the last word of one of its buffers, which had another there before.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy_platform::time::Instant;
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
const GRAIN: u64 = 64;
const SERIALS: u32 = 256;

#[derive(Clone, Debug)]
pub(crate) struct StagingRing {
    gpu: Gpu,
    idle: Arc<Mutex<VecDeque<Staging>>>,
    /// The numbers from 1 to [`SERIALS`].
    serials: Arc<OnceLock<wgpu::Buffer>>,
}

#[derive(Clone, Debug)]
struct Staging {
    buffer: wgpu::Buffer,
    /// The last that was sent to it.
    serial: u32,
}

/// A staging buffer on lease, with the buffer that is copied into it.
#[derive(Debug)]
struct Slot {
    source: Buffer<u32>,
    staging: Staging,
    is_numbered: bool,
    /// Whether mapping it has worked, once that has been tried.
    mapped: OnceLock<bool>,
    ring: StagingRing,
}

/// Copies that are encoded, and wait for their submit.
#[derive(Debug)]
pub(crate) struct Download(Vec<Slot>);

/// Copies that have arrived.
#[derive(Debug)]
pub(crate) struct Downloaded {
    slots: Vec<Slot>,
    waited: Duration,
}

impl StagingRing {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), idle: Arc::default(), serials: Arc::default() }
    }

    /// Has the driver set up memory that the host can read, which takes it tens of milliseconds the first time.
    pub(crate) fn prepare(&self) -> Result<()> {
        if self.serials.get().is_none() {
            let staging = self.serials().and_then(|_| self.lease(GRAIN))?;
            self.idle.lock().push_front(staging);
        }
        Ok(())
    }

    /// Makes sure that `sources` can be downloaded later without an allocation.
    pub(crate) fn reserve<'a>(&self, sources: impl IntoIterator<Item = &'a Buffer<u32>>) -> Result<()> {
        self.serials().and(self.lease_all(sources)).map(drop)
    }

    pub(crate) fn download<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        sources: impl IntoIterator<Item = &'a Buffer<u32>>,
    ) -> Result<Download> {
        let mut slots = self.lease_all(sources)?;
        for Slot { source, staging, .. } in &slots {
            encoder.copy_buffer_to_buffer(source.raw(), source.offset(), &staging.buffer, 0, source.byte_len());
            self.gpu.count(|usage| usage.downloaded_bytes += source.byte_len());
        }
        // Only a source of the largest size leaves no room.
        if let Some(slot) = slots.iter_mut().find(|slot| slot.source.byte_len() <= slot.staging.last_word()) {
            let index = slot.staging.serial % SERIALS;
            (slot.staging.serial, slot.is_numbered) = (index + 1, true);
            encoder.copy_buffer_to_buffer(
                self.serials()?,
                4 * u64::from(index),
                &slot.staging.buffer,
                slot.staging.last_word(),
                4,
            );
        }
        Ok(Download(slots))
    }

    fn serials(&self) -> Result<&wgpu::Buffer> {
        if let Some(serials) = self.serials.get() {
            return Ok(serials);
        }
        let serials = self.create("serials", 4 * u64::from(SERIALS), wgpu::BufferUsages::COPY_SRC)?;
        self.gpu.guard(|| {
            self.gpu.write(&serials, 0, bytemuck::cast_slice(&Vec::from_iter(1..=SERIALS)));
            Ok(self.serials.get_or_init(|| serials))
        })
    }

    fn lease_all<'a>(&self, sources: impl IntoIterator<Item = &'a Buffer<u32>>) -> Result<Vec<Slot>> {
        let lease = |source: &Buffer<u32>| {
            // Sizes are rounded up by at most a sixteenth, so that a graph which grows a little finds its old buffers.
            let grain = (source.byte_len().next_power_of_two() / 32).max(GRAIN);
            let size = (source.byte_len() + 4).next_multiple_of(grain).min(self.gpu.limits().max_buffer_size / 8 * 8);
            let staging = self.lease(size)?;
            Ok(Slot {
                source: source.clone(),
                staging,
                is_numbered: false,
                mapped: OnceLock::new(),
                ring: self.clone(),
            })
        };
        sources.into_iter().map(lease).collect()
    }

    fn lease(&self, size: u64) -> Result<Staging> {
        let mut idle = self.idle.lock();
        if let Some(staging) = idle.iter().position(|it| it.buffer.size() == size).and_then(|at| idle.remove(at)) {
            return Ok(staging);
        }
        drop(idle);
        Ok(Staging { buffer: self.create("staging", size, wgpu::BufferUsages::MAP_READ)?, serial: 0 })
    }

    fn create(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.gpu.count(|usage| usage.allocations += 1);
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.gpu.guard(|| Ok(self.gpu.device().create_buffer(&descriptor)))
    }
}

impl Staging {
    fn last_word(&self) -> u64 {
        self.buffer.size() - 4
    }

    /// It must be mapped.
    fn has_its_serial(&self) -> bool {
        self.buffer.get_mapped_range(..).ends_with(&self.serial.to_ne_bytes())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(&is_mapped) = self.mapped.get() {
            if !is_mapped {
                return;
            }
            let unmapped = self.ring.gpu.guard(|| {
                self.staging.buffer.unmap();
                Ok(())
            });
            if unmapped.is_err() {
                return;
            }
        }
        let mut idle = self.ring.idle.lock();
        idle.push_front(self.staging.clone());
        idle.truncate(MOST_IDLE_SLOTS);
        while idle.iter().map(|staging| staging.buffer.size()).sum::<u64>() > MOST_IDLE_BYTES {
            idle.pop_back();
        }
    }
}

impl Download {
    /// Call this after the submit, which began at `sent`. `arrived` runs on whichever thread polls the device, so it
    /// should only send.
    pub(crate) fn on_arrival(self, sent: Instant, arrived: impl FnOnce(Downloaded) + Send + Sync + 'static) {
        let stagings: Vec<_> = self.0.iter().map(|slot| slot.staging.buffer.clone()).collect();
        let shared = Arc::new((self.0, move |slots| arrived(Downloaded { slots, waited: sent.elapsed() })));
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

fn call(arrived: impl FnOnce(Vec<Slot>), slots: Vec<Slot>) {
    arrived(slots);
}

impl Downloaded {
    /// The time from the submit until the host saw that it had run.
    pub(crate) fn waited(&self) -> Duration {
        self.waited
    }

    pub(crate) fn get<T: Pod>(&self, source: &Buffer<T>) -> Result<Vec<T>> {
        self.with_bytes(source, |bytes| {
            let mut values = zeros(source.len());
            let pieces = bytemuck::cast_slice_mut::<T, u8>(&mut values).par_chunks_mut(PIECE);
            pieces.zip(bytes.par_chunks(PIECE)).for_each(|(to, from)| to.copy_from_slice(&from[..to.len()]));
            values
        })
    }

    pub(crate) fn with_bytes<T: Pod, R>(&self, source: &Buffer<T>, read: impl FnOnce(&[u8]) -> R) -> Result<R> {
        let slot = (self.slots.iter().find(|slot| slot.source.is_same(source)))
            .ok_or_else(|| Error::NotLoaded("this buffer was not read back; name it in `Plan::read`".into()))?;
        slot.ring.gpu.guard(|| {
            if self.slots.iter().any(|slot| slot.mapped.get() != Some(&true)) {
                return Err(Error::DeviceLost("a result could not be read".into()));
            }
            if self.slots.iter().any(|slot| slot.is_numbered && !slot.staging.has_its_serial()) {
                return Err(Error::DeviceLost("it never wrote a result, and its driver reported no failure".into()));
            }
            Ok(read(&slot.staging.buffer.get_mapped_range(..)[..source.byte_len() as usize]))
        })
    }
}
