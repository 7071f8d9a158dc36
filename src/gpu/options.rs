//! What a caller and the environment can ask of a device.

use std::sync::OnceLock;

use crate::{Error, Result};

const MEMORY_VARIABLE: &str = "SPRINGFIELD_GPU_MEGABYTES";

/// What the command line has asked for. It comes before the environment.
static PREFERRED: OnceLock<AdapterChoice> = OnceLock::new();

#[derive(Clone, Debug)]
pub(crate) enum AdapterChoice {
    /// A place in the list of adapters.
    Index(usize),
    /// A part of a name.
    Name(String),
}

impl AdapterChoice {
    /// One or two digits are an index. More are a part of a name, as 4090 is.
    pub(crate) fn parse(text: &str) -> Self {
        let text = text.trim();
        text.parse().ok().filter(|_| text.len() <= 2).map_or_else(|| Self::Name(text.to_owned()), Self::Index)
    }

    /// Makes this the choice of every device that is opened without one.
    #[cfg(feature = "cli")]
    pub(crate) fn prefer(self) {
        PREFERRED.get_or_init(|| self);
    }

    pub(super) fn of_process() -> Option<Self> {
        let variable = |name| std::env::var(name).ok().filter(|text| !text.is_empty());
        (PREFERRED.get().cloned())
            .or_else(|| variable("SPRINGFIELD_ADAPTER").as_deref().map(Self::parse))
            .or_else(|| variable("WGPU_ADAPTER_NAME").map(Self::Name))
    }
}

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    pub(super) adapter: Option<AdapterChoice>,
    pub(super) limits: Option<wgpu::Limits>,
    pub(super) memory_limit: Option<u64>,
    pub(super) check_shaders: bool,
    pub(super) software_kernels: Option<bool>,
}

impl GpuOptions {
    /// Takes the adapter whose name contains `name`, in any letter case. The default is the index or the name in
    /// `SPRINGFIELD_ADAPTER`, then the name in `WGPU_ADAPTER_NAME`, and without those the fastest kind of adapter.
    pub fn adapter(mut self, name: impl Into<String>) -> Self {
        self.adapter = Some(AdapterChoice::Name(name.into()));
        self
    }

    /// Takes the adapter at `index` in [`Gpu::adapters`](super::Gpu::adapters), which tells apart cards of one name.
    pub fn adapter_index(mut self, index: usize) -> Self {
        self.adapter = Some(AdapterChoice::Index(index));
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

    /// Whether layouts and sorts take the kernels that suit a software driver, as they do by default on one. With
    /// `false`, a machine without a GPU tests the kernels that a GPU runs. The results differ by rounding.
    pub fn software_kernels(mut self, software: bool) -> Self {
        self.software_kernels = Some(software);
        self
    }
}

pub(super) fn memory_limit_from_env() -> Option<Result<u64>> {
    let text = std::env::var(MEMORY_VARIABLE).ok()?;
    let refusal = |_| Error::invalid(MEMORY_VARIABLE, format!("\"{text}\" is not a whole number, such as 4000"));
    Some(text.parse().map(|megabytes: u64| megabytes.saturating_mul(1_000_000)).map_err(refusal))
}
