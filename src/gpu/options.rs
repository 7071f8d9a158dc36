//! What a caller and the environment can ask of a device.

use crate::{Error, Result};

const MEMORY_VARIABLE: &str = "SPRINGFIELD_GPU_MEGABYTES";

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    pub(super) adapter: Option<String>,
    pub(super) limits: Option<wgpu::Limits>,
    pub(super) memory_limit: Option<u64>,
    pub(super) check_shaders: bool,
}

impl GpuOptions {
    /// Takes the adapter whose name contains `name`, in any letter case. The default is `WGPU_ADAPTER_NAME`, and
    /// without that the fastest kind of adapter.
    pub fn adapter(mut self, name: impl Into<String>) -> Self {
        self.adapter = Some(name.into());
        self
    }

    /// Asks for these limits in place of the adapter's best.
    pub fn limits(mut self, limits: wgpu::Limits) -> Self {
        self.limits = Some(limits);
        self
    }

    /// Keeps [`Usage::bytes`](super::Usage::bytes) to `bytes`, which also stands in for the size that the driver
    /// reports. The default is `SPRINGFIELD_GPU_MEGABYTES`, and without that whatever the driver gives.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Keeps all of wgpu's run-time checks in the built-in kernels, which makes them several times slower.
    pub fn check_shaders(mut self, check: bool) -> Self {
        self.check_shaders = check;
        self
    }
}

pub(super) fn memory_limit_from_env() -> Option<Result<u64>> {
    let text = std::env::var(MEMORY_VARIABLE).ok()?;
    let refusal = |_| Error::invalid(MEMORY_VARIABLE, format!("\"{text}\" is not a whole number, such as 4000"));
    Some(text.parse().map(|megabytes: u64| megabytes.saturating_mul(1_000_000)).map_err(refusal))
}
