//! Choosing an adapter, and finding out what it can do.

use std::sync::LazyLock;

use wgpu::DeviceType;

use super::drivers;
use super::options::AdapterChoice;
use super::platform::IN_BROWSER;
use crate::{Error, Result};

const SOFTWARE_DRIVER: &str =
    "Mesa's software driver to run on the CPU (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)";
const NO_WEBGPU: &str = "this browser offers no WebGPU adapter";

/// There is one, and it is never dropped: NVIDIA's driver crashes if threads make and destroy instances at once.
static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backend_options.dx12.shader_compiler = super::directx::directx_compiler();
    wgpu::Instance::new(descriptor)
});

pub(super) const TENSOR_FEATURES: wgpu::Features =
    wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX.union(wgpu::Features::SHADER_F16).union(wgpu::Features::SUBGROUP);

pub(super) fn has_tensor_cores(adapter: &wgpu::Adapter) -> bool {
    use wgpu::CooperativeScalarType::{F16, F32};
    let is_usable = |shape: &wgpu::CooperativeMatrixProperties| {
        (shape.m_size, shape.n_size, shape.k_size, shape.ab_type, shape.cr_type) == (16, 16, 16, F16, F32)
    };
    adapter.features().contains(TENSOR_FEATURES) && adapter.cooperative_matrix_properties().iter().any(is_usable)
}

pub(super) async fn ranked_adapters() -> Result<Vec<wgpu::Adapter>> {
    if IN_BROWSER {
        // It shows one adapter, which unless it is told otherwise is the one that saves power.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = INSTANCE.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        return Ok(vec![adapter.await.map_err(|_| Error::UnsupportedDevice(NO_WEBGPU.into()))?]);
    }
    let mut adapters = INSTANCE.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    if adapters.is_empty() { Err(no_adapter()) } else { Ok(adapters) }
}

fn no_adapter() -> Error {
    Error::UnsupportedDevice(match drivers::advice() {
        Some(advice) => format!("no GPU adapter was found: {advice}. Or install {SOFTWARE_DRIVER}"),
        None => format!(
            "no GPU adapter was found. Install your GPU's Vulkan, Metal or DirectX 12 driver, or {SOFTWARE_DRIVER}"
        ),
    })
}

pub(super) fn are_software(adapters: &[wgpu::AdapterInfo]) -> bool {
    adapters.iter().all(|info| info.device_type == DeviceType::Cpu)
}

/// The adapter that is `wanted`, or else the one that the process prefers, or else the first.
pub(super) async fn choose_adapter(wanted: Option<AdapterChoice>) -> Result<wgpu::Adapter> {
    let mut adapters = ranked_adapters().await?;
    let infos: Vec<_> = adapters.iter().map(wgpu::Adapter::get_info).collect();
    let advice = are_software(&infos).then(drivers::advice).flatten();
    advice.iter().for_each(|advice| tracing::warn!("only a software driver was found: {advice}"));
    let names: Vec<_> = infos.into_iter().map(|info| info.name).collect();
    let found = match wanted.or_else(AdapterChoice::of_process).unwrap_or(AdapterChoice::Index(0)) {
        AdapterChoice::Index(index) if index < names.len() => Ok(index),
        AdapterChoice::Index(index) => Err(format!("there is no adapter {index}")),
        AdapterChoice::Name(part) => (names.iter().position(|name| name.to_lowercase().contains(&part.to_lowercase())))
            .ok_or_else(|| format!("no adapter's name contains \"{part}\"")),
    };
    found.map(|index| adapters.swap_remove(index)).map_err(|cause| {
        let listed: Vec<_> = names.iter().enumerate().map(|(index, name)| format!("{index} for {name}")).collect();
        let advice = advice.map(|advice| format!(". Besides, {advice}")).unwrap_or_default();
        Error::UnsupportedDevice(format!("{cause}; choose one of: {}{advice}", listed.join(", ")))
    })
}

/// The work that keeps the slowest device of this kind busy for about half a second. Windows resets it after two.
pub(super) fn flops_per_submit(info: &wgpu::AdapterInfo, tensor_cores: bool) -> u64 {
    match info.device_type {
        DeviceType::Cpu => 1 << 32,
        DeviceType::DiscreteGpu if tensor_cores => 1 << 40,
        DeviceType::DiscreteGpu => 1 << 38,
        _ if info.name.starts_with("Apple") => 1 << 38,
        _ => 1 << 36,
    }
}
