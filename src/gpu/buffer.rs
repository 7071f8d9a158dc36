//! Typed views of pooled device memory.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::Pod;

use super::allocation::Allocation;
use crate::{Error, Result};

/// An array of `T` on the device. Clones share the memory, which is released with the last of them.
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    allocation: Arc<Allocation>,
    bytes: Range<u64>,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub(super) fn new(allocation: Arc<Allocation>) -> Self {
        Self { bytes: 0..allocation.requested, allocation, element: PhantomData }
    }

    pub(super) fn downgrade(&self) -> Weak<Allocation> {
        Arc::downgrade(&self.allocation)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.byte_len() as usize / size_of::<T>()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The same memory as elements of another type.
    pub fn cast<U: Pod>(&self) -> Buffer<U> {
        Buffer { allocation: self.allocation.clone(), bytes: self.bytes.clone(), element: PhantomData }
    }

    /// A range of the elements. To be bound to a kernel, it must start at a multiple of 256 bytes.
    pub fn slice(&self, range: Range<usize>) -> Result<Self> {
        if range.start > range.end || range.end > self.len() {
            return Err(Error::invalid("range", format!("{range:?} is not within {} elements", self.len())));
        }
        let byte = |index: usize| self.bytes.start + (index * size_of::<T>()) as u64;
        Ok(Self { bytes: byte(range.start)..byte(range.end), ..self.clone() })
    }

    /// A view that can be bound and read in whole vectors, around the elements in `range`, and where they start in it.
    pub(crate) fn around(&self, range: Range<usize>) -> (Self, usize) {
        let byte = |index: usize| self.bytes.start + (index * size_of::<T>()) as u64;
        let bytes = byte(range.start) / 256 * 256..byte(range.end).next_multiple_of(16).min(self.allocation.size);
        let start = (byte(range.start) - bytes.start) as usize / size_of::<T>();
        (Self { bytes, ..self.clone() }, start)
    }

    /// The underlying buffer, which may be longer than this view of it.
    pub fn raw(&self) -> &wgpu::Buffer {
        &self.allocation.buffer
    }

    #[cfg(feature = "render")]
    pub(crate) fn gpu(&self) -> &super::Gpu {
        &self.allocation.gpu
    }

    pub(crate) fn offset(&self) -> u64 {
        self.bytes.start
    }

    pub(crate) fn byte_len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    pub(crate) fn is_same<U>(&self, other: &Buffer<U>) -> bool {
        Arc::ptr_eq(&self.allocation, &other.allocation) && self.bytes == other.bytes
    }

    /// A view that ends with the data takes the allocation's padding too, so that an empty array can be bound.
    pub(super) fn binding(&self) -> wgpu::BufferBinding<'_> {
        let end = if self.bytes.end == self.allocation.requested { self.allocation.size } else { self.bytes.end };
        let size = wgpu::BufferSize::new(end - self.bytes.start);
        wgpu::BufferBinding { buffer: self.raw(), offset: self.bytes.start, size }
    }
}
