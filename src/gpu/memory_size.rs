//! How much memory a device has. wgpu does not tell, so each backend is asked.

use wgpu::DeviceType;

/// In bytes.
struct Memory {
    own: u64,
    /// The host's memory that the device may use too.
    shared: u64,
}

/// Each answers only for a device of its own.
const BACKENDS: &[fn(&wgpu::Device) -> Option<Memory>] = &[
    #[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
    of_vulkan,
    #[cfg(windows)]
    of_directx,
    #[cfg(target_os = "macos")]
    of_metal,
];

/// The bytes of memory that the device has, where its driver tells.
pub(super) fn memory_size(device: &wgpu::Device, kind: DeviceType) -> Option<u64> {
    let Memory { own, shared } = BACKENDS.iter().find_map(|ask| ask(device))?;
    let size = match kind {
        DeviceType::DiscreteGpu => own,
        DeviceType::IntegratedGpu => own + shared,
        // A software driver names a size, and allocates past it.
        _ => 0,
    };
    (size > 0).then_some(size)
}

#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
fn of_vulkan(device: &wgpu::Device) -> Option<Memory> {
    /// `VK_MEMORY_HEAP_DEVICE_LOCAL_BIT`
    const ON_DEVICE: u32 = 1;
    // SAFETY: both handles are those of `device`, which is alive. The call only reads, and nothing is destroyed.
    #[expect(unsafe_code)]
    let memory = unsafe {
        let device = device.as_hal::<wgpu::hal::api::Vulkan>()?;
        device.shared_instance().raw_instance().get_physical_device_memory_properties(device.raw_physical_device())
    };
    let size_with = |flag: u32| {
        let heaps = memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.as_raw() & ON_DEVICE == flag);
        heaps.map(|heap| heap.size).sum()
    };
    Some(Memory { own: size_with(ON_DEVICE), shared: size_with(0) })
}

#[cfg(windows)]
fn of_directx(device: &wgpu::Device) -> Option<Memory> {
    use windows::Win32::Graphics::Dxgi::{CreateDXGIFactory1, IDXGIAdapter1, IDXGIFactory4};
    // SAFETY: the handle is that of `device`, which is alive, and is only asked for its adapter's id. The factory and
    // the adapter are new references, which are released on return.
    #[expect(unsafe_code)]
    let adapter = unsafe {
        let id = device.as_hal::<wgpu::hal::api::Dx12>()?.raw_device().GetAdapterLuid();
        CreateDXGIFactory1::<IDXGIFactory4>().ok()?.EnumAdapterByLuid::<IDXGIAdapter1>(id).ok()?.GetDesc1().ok()?
    };
    let shared = adapter.DedicatedSystemMemory as u64 + adapter.SharedSystemMemory as u64;
    Some(Memory { own: adapter.DedicatedVideoMemory as u64, shared })
}

/// Metal allocates past this size, and may then fail the commands that use so much.
#[cfg(target_os = "macos")]
fn of_metal(device: &wgpu::Device) -> Option<Memory> {
    use objc2_metal::MTLDevice;
    // SAFETY: the handle is that of `device`, which is alive. The call only reads, and nothing is destroyed.
    #[expect(unsafe_code)]
    let device = unsafe { device.as_hal::<wgpu::hal::api::Metal>() }?;
    Some(Memory { own: device.raw_device().recommendedMaxWorkingSetSize(), shared: 0 })
}
