//! The checks of lengths that all operators share.

use crate::gpu::Buffer;
use crate::{Error, Result};

/// The length of `buffer`, if kernels can index it with room to spare in a `u32`.
pub(in crate::ops) fn count<T: bytemuck::Pod>(buffer: &Buffer<T>) -> Result<u32> {
    const LIMIT: u64 = 1 << 31;
    match buffer.len() as u64 {
        len if len > LIMIT => Err(Error::too_large("an array, in elements,", len, LIMIT)),
        len => Ok(len as u32),
    }
}

pub(in crate::ops) fn require_len<T: bytemuck::Pod>(name: &str, buffer: &Buffer<T>, len: usize) -> Result<()> {
    if buffer.len() < len {
        return Err(Error::invalid(name, format!("it has {} elements and needs {len}", buffer.len())));
    }
    Ok(())
}
