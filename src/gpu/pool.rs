//! Device memory, with the smallest and the largest buffers kept for the next job that wants their size.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::allocation::{Allocation, FreeList, LARGEST_KEPT};
use super::shared::SharedBuffers;
use super::spare::{LEAST_SPARE, SpareBuffers};
use super::{Buffer, Gpu};
use crate::error::readable_size;
use crate::{Error, Result};

/// Sizes are rounded up to this, so that a kernel may read a whole buffer in vectors.
const GRAIN: u64 = 64;
/// One thread cannot fill the bus, so a large upload is copied in pieces by many.
const PIECE: usize = 1 << 20;
/// Each piece is staged in a copy until it has been sent. No more than this is staged at once, which spares the
/// host's memory, and wgpu gives up a device that has no room for a staging buffer.
const MOST_STAGED: usize = 256 << 20;
/// Spare buffers take up to this share of the device's memory, which is taken to be so large if it is not known.
const SPARE_ONE_IN: u64 = 8;
const USUAL_MEMORY: u64 = 2 << 30;

#[derive(Clone, Debug)]
pub(crate) struct BufferPool {
    gpu: Gpu,
    free: FreeList,
    spare: SpareBuffers,
    pub(super) shared: SharedBuffers,
}

impl BufferPool {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let room = gpu.memory_limit().is_none().then(|| gpu.memory_size().unwrap_or(USUAL_MEMORY) / SPARE_ONE_IN);
        Self {
            gpu: gpu.clone(),
            free: FreeList::default(),
            spare: SpareBuffers::new(room),
            shared: SharedBuffers::default(),
        }
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(crate) fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.allocate(len, &[])
    }

    /// It holds `start`, which is no more than a small buffer does, and then zeros.
    fn allocate<T: Pod>(&self, len: usize, start: &[u8]) -> Result<Buffer<T>> {
        let requested = (len as u64).saturating_mul(size_of::<T>() as u64);
        let limit = self.gpu.limits().max_buffer_size / GRAIN * GRAIN;
        if requested > limit {
            return Err(Error::too_large(format!("a buffer on {}, in bytes,", self.gpu.info().name), requested, limit));
        }
        let size = requested.max(1).next_multiple_of(GRAIN);
        let in_use = self.reserve(size)?;
        let buffer = self.gpu.guard(|| Ok(self.holding(size, start))).map_err(|error| {
            self.gpu.count(|usage| usage.bytes -= size);
            if matches!(error, Error::OutOfMemory(_)) { self.shortage(size, in_use) } else { error }
        })?;
        self.gpu.count(|usage| usage.peak_bytes = usage.peak_bytes.max(in_use + size));
        let Self { gpu, free, spare, .. } = self;
        Ok(Buffer::new(Arc::new(Allocation {
            buffer,
            requested,
            size,
            gpu: gpu.clone(),
            free: free.clone(),
            spare: spare.clone(),
        })))
    }

    /// Counts `size` as in use, if the limit allows, and returns what was in use before.
    fn reserve(&self, size: u64) -> Result<u64> {
        self.gpu.count(|usage| {
            let in_use = usage.bytes;
            if self.gpu.memory_limit().is_some_and(|limit| in_use + size > limit) {
                return Err(self.shortage(size, in_use));
            }
            usage.bytes += size;
            Ok(in_use)
        })
    }

    fn shortage(&self, size: u64, in_use: u64) -> Error {
        let [size, in_use] = [size, in_use].map(readable_size);
        Error::OutOfMemory(match (self.gpu.memory_limit(), self.gpu.memory_size().map(readable_size)) {
            (Some(_), Some(limit)) => format!("{size} more is needed, with {in_use} in use and a limit of {limit}"),
            (None, Some(all)) => format!("the driver refused {size} more, with {in_use} of {all} in use here"),
            (_, None) => format!("the driver refused {size} more, with {in_use} in use here"),
        })
    }

    /// Gives the driver back all that no job holds, and keeps no more large buffers. It blocks until the device has run what was submitted.
    pub(crate) fn reclaim(&self) -> Result<()> {
        SpareBuffers::free_everywhere();
        self.close()
    }

    /// The same, leaving other engines their spare buffers.
    pub(crate) fn close(&self) -> Result<()> {
        self.free.clear();
        self.spare.close();
        self.gpu.flush()
    }

    pub(crate) fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        let bytes = bytemuck::cast_slice::<_, u8>(data);
        Ok(self.upload_in_pieces(bytes.len(), |range| Cow::Borrowed(&bytes[range]))?.cast())
    }

    /// A buffer of `len` elements. `piece` gives those in a range, so that they are never all on the host.
    pub(crate) fn upload_in_pieces<'a, T: Pod>(
        &self,
        len: usize,
        piece: impl Fn(Range<usize>) -> Cow<'a, [T]> + Sync,
    ) -> Result<Buffer<T>> {
        let is_small = (len as u64).saturating_mul(size_of::<T>() as u64) <= LARGEST_KEPT;
        let buffer = self.allocate::<T>(len, bytemuck::cast_slice(&piece(0..if is_small { len } else { 0 })))?;
        // The next submit is early enough for these writes: no command uses the buffer yet.
        let (raw, per_piece) = (buffer.raw(), PIECE.div_ceil(size_of::<T>()).next_multiple_of(4));
        let firsts: Vec<_> = (0..if is_small { 0 } else { len }).step_by(per_piece).collect();
        for (round, staged) in firsts.chunks(MOST_STAGED / PIECE).enumerate() {
            if round > 0 {
                self.gpu.flush()?;
            }
            staged.par_iter().try_for_each(|&first| {
                let piece = piece(first..len.min(first + per_piece));
                self.gpu.guard(|| {
                    self.gpu.write(raw, (first * size_of::<T>()) as u64, bytemuck::cast_slice(&piece));
                    Ok(())
                })
            })?;
        }
        self.gpu.count(|usage| usage.uploaded_bytes += buffer.byte_len());
        Ok(buffer)
    }

    fn holding(&self, size: u64, start: &[u8]) -> wgpu::Buffer {
        if let Some(used) = self.free.take(size) {
            let mut contents = vec![0; size as usize];
            contents[..start.len()].copy_from_slice(start);
            self.gpu.write(&used, 0, &contents);
            return used;
        }
        let buffer =
            (size >= LEAST_SPARE).then(|| self.reuse_spare(size)).flatten().unwrap_or_else(|| self.create(size));
        if !start.is_empty() {
            self.gpu.write(&buffer, 0, start);
        }
        buffer
    }

    /// Writes go ahead of the commands of their submit, so the clearing needs a submit of its own.
    fn reuse_spare(&self, size: u64) -> Option<wgpu::Buffer> {
        let buffer = self.gpu.may_submit_from_workers().then(|| self.spare.take(size))??;
        let mut encoder = self.gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.clear_buffer(&buffer, 0, Some(size));
        self.gpu.submit(vec![encoder.finish()]);
        Some(buffer)
    }

    fn create(&self, size: u64) -> wgpu::Buffer {
        self.gpu.count(|usage| usage.allocations += 1);
        let copied = BufferUsages::COPY_SRC | BufferUsages::COPY_DST | BufferUsages::QUERY_RESOLVE;
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT | copied;
        self.gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }
}
