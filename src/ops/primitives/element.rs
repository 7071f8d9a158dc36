//! The scalar types that the operators work on.

use crate::gpu::Scalar;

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
