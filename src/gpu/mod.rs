//! The device, its buffers and kernels, and recordings of dispatches. Nothing here knows of graphs or of the ECS.
//!
//! An [`Algorithm`](crate::schedule::Algorithm) allocates [`Buffer`]s and binds them to [`Kernel`]s through a
//! [`Context`], and lists the resulting [`Dispatch`]es in [`Recording`]s. The schedule does the rest.

mod adapter;
mod adjustable;
mod allocation;
mod binder;
#[cfg(target_arch = "wasm32")]
mod browser;
mod buffer;
mod cancel;
mod context;
mod device;
mod directx;
mod dispatch;
mod drivers;
mod guard;
mod kernel;
mod memory_size;
mod options;
mod pipeline;
mod platform;
mod pool;
mod prune;
mod queries;
mod recording;
mod shared;
#[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
mod sources;
mod spare;
mod specialize;
mod staging;
mod stopwatch;
#[cfg(all(test, debug_assertions, feature = "cli"))]
#[path = "../../tests/translations/gather.rs"]
mod translations;
mod uniforms;

use wgpu::naga;

pub use binder::Binder;
pub use buffer::Buffer;
pub use context::Context;
pub use device::{Gpu, Usage};
pub use dispatch::Dispatch;
pub use drivers::driver_variables;
pub use kernel::Kernel;
pub use options::GpuOptions;
pub use recording::Recording;

pub(crate) use adjustable::Adjustable;
pub(crate) use binder::Control;
pub(crate) use cancel::{CancelGuard, CancelToken};
#[cfg(all(feature = "cli", feature = "render"))]
pub(crate) use directx::directx_compiler;
pub(crate) use guard::LateErrors;
#[cfg(feature = "cli")]
pub(crate) use guard::is_guarded;
pub(crate) use kernel::{Scalar, kernel, shader};
#[cfg(feature = "cli")]
pub(crate) use options::AdapterChoice;
pub(crate) use platform::{IN_BROWSER, at_once, block_on};
pub(crate) use pool::BufferPool;
pub(crate) use recording::Entry;
pub(crate) use staging::{Download, Downloaded, StagingRing};
pub(crate) use stopwatch::Stopwatch;
