//! The scalar types that the operators work on, and the checks of lengths that they share.

use crate::gpu::{Buffer, Scalar};
use crate::{Error, Result};

/// `u32`, `i32` or `f32`.
pub trait Element: bytemuck::Pod + Into<Scalar> + sealed::Limits {}

mod sealed {
    pub trait Limits {
        const WGSL: &'static str;
        const LOWEST: Self;
        const HIGHEST: Self;
    }
}

macro_rules! elements {
    ($($type:ident),*) => {$(
        impl Element for $type {}

        impl sealed::Limits for $type {
            const WGSL: &'static str = stringify!($type);
            const LOWEST: Self = $type::MIN;
            const HIGHEST: Self = $type::MAX;
        }
    )*};
}
elements!(u32, i32, f32);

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
