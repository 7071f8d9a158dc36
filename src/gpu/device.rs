//! Opening or adopting a device, and turning its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wgpu::{DeviceType, ErrorFilter};

use crate::{Error, Result};

const NO_ADAPTER: &str = "no GPU adapter was found. Install your GPU's Vulkan, Metal or DirectX 12 driver, or Mesa's \
    software driver to run on the CPU (Debian and Ubuntu: `apt install mesa-vulkan-drivers`)";

const TENSOR_FEATURES: wgpu::Features =
    wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX.union(wgpu::Features::SHADER_F16).union(wgpu::Features::SUBGROUP);

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    adapter: Option<String>,
    limits: Option<wgpu::Limits>,
    check_shaders: bool,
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

    /// Keeps all of wgpu's run-time checks in the built-in kernels, which makes them several times slower.
    pub fn check_shaders(mut self, check: bool) -> Self {
        self.check_shaders = check;
        self
    }
}

/// What the engine has done with a device so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Bytes in the buffers that are in use.
    pub bytes: u64,
    /// The highest that `bytes` has been.
    pub peak_bytes: u64,
    /// Bytes copied from the host.
    pub uploaded_bytes: u64,
    /// Buffers created, staging buffers included.
    pub allocations: u64,
    /// Pipelines compiled.
    pub compilations: u64,
    /// Submits to the queue.
    pub submits: u64,
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    check_shaders: bool,
    tensor_cores: bool,
    lost: Arc<OnceLock<String>>,
    usage: Mutex<Usage>,
}

impl Gpu {
    /// Opens the fastest adapter. `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` narrow the choice.
    pub fn open() -> Result<Self> {
        Self::open_with(GpuOptions::default())
    }

    /// Opens a device as `options` say.
    pub fn open_with(options: GpuOptions) -> Result<Self> {
        let adapter = choose_adapter(options.adapter.or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()))?;
        let info = adapter.get_info();
        let tensor_cores = has_tensor_cores(&adapter);
        let for_tensor_cores = if tensor_cores { TENSOR_FEATURES } else { wgpu::Features::empty() };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("springfield"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY | for_tensor_cores,
            // SAFETY: the one experimental feature is cooperative matrices. They do nothing until a kernel uses them,
            // and ours keeps to the shape that the adapter lists and to whole blocks inside its buffers.
            #[expect(unsafe_code)]
            experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
            required_limits: options.limits.unwrap_or_else(|| adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::UnsupportedDevice(format!("{} cannot be opened: {error}", info.name)))?;
        let gpu = Self::wrap(device, queue, info, options.check_shaders, tensor_cores)?;
        let lost = gpu.0.lost.clone();
        gpu.device().set_device_lost_callback(move |reason, message| {
            lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });
        Ok(gpu)
    }

    /// Works on a device that the host application owns. No callback is set on it.
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue, info: wgpu::AdapterInfo) -> Result<Self> {
        Self::wrap(device, queue, info, false, false)
    }

    fn wrap(
        device: wgpu::Device,
        queue: wgpu::Queue,
        info: wgpu::AdapterInfo,
        check_shaders: bool,
        tensor_cores: bool,
    ) -> Result<Self> {
        let limits = device.limits();
        for (what, has, needs) in [
            ("storage buffers in a kernel", limits.max_storage_buffers_per_shader_stage, 8),
            ("threads in a workgroup", limits.max_compute_invocations_per_workgroup, 256),
            ("threads along a workgroup's first axis", limits.max_compute_workgroup_size_x, 256),
            ("bytes of workgroup memory", limits.max_compute_workgroup_storage_size, 16_384),
        ] {
            if has < needs {
                return Err(Error::UnsupportedDevice(format!(
                    "{} allows {has} {what} and the engine needs {needs}; raise the limit or use another adapter",
                    info.name
                )));
            }
        }
        let (lost, usage) = Default::default();
        Ok(Self(Arc::new(Shared { device, queue, info, limits, check_shaders, tensor_cores, lost, usage })))
    }

    /// The adapters of this machine, in the order that [`Gpu::open`] prefers them.
    pub fn adapters() -> Result<Vec<wgpu::AdapterInfo>> {
        Ok(ranked_adapters()?.iter().map(wgpu::Adapter::get_info).collect())
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.0.info
    }

    /// The limits that plans keep to.
    pub fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    /// Whether it multiplies 16 x 16 matrices of f16 in hardware, with f32 sums. An adopted device never says so.
    pub fn has_tensor_cores(&self) -> bool {
        self.0.tensor_cores
    }

    /// The underlying device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The underlying queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// Memory in use, and counts of allocations, compilations and submits.
    pub fn usage(&self) -> Usage {
        *self.0.usage.lock()
    }

    pub(crate) fn count(&self, change: impl FnOnce(&mut Usage)) {
        let mut usage = self.0.usage.lock();
        change(&mut usage);
        usage.peak_bytes = usage.peak_bytes.max(usage.bytes);
    }

    pub(crate) fn checks_shaders(&self) -> bool {
        self.0.check_shaders
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Fails once the device is lost.
    pub(crate) fn alive(&self) -> Result<()> {
        self.0.lost.get().map_or(Ok(()), |why| Err(Error::DeviceLost(why.clone())))
    }

    /// Runs `work` and returns what wgpu objects to. Uncaptured, such an error would end the host application.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device().push_error_scope(filter));
        // wgpu panics where it cannot report: in `poll`, `submit` and mapping, on a lost device.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.alive()?;
        match errors.first() {
            Some(error @ wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory(error.to_string())),
            Some(error) => Err(Error::Compute(format!("the device refused the work: {error}"))),
            None => outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))),
        }
    }
}

fn has_tensor_cores(adapter: &wgpu::Adapter) -> bool {
    use wgpu::CooperativeScalarType::{F16, F32};
    let is_usable = |shape: &wgpu::CooperativeMatrixProperties| {
        (shape.m_size, shape.n_size, shape.k_size, shape.ab_type, shape.cr_type) == (16, 16, 16, F16, F32)
    };
    adapter.features().contains(TENSOR_FEATURES) && adapter.cooperative_matrix_properties().iter().any(is_usable)
}

fn ranked_adapters() -> Result<Vec<wgpu::Adapter>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    if adapters.is_empty() { Err(Error::UnsupportedDevice(NO_ADAPTER.into())) } else { Ok(adapters) }
}

fn choose_adapter(wanted: Option<String>) -> Result<wgpu::Adapter> {
    let mut adapters = ranked_adapters()?;
    let wanted = wanted.unwrap_or_default();
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(Error::UnsupportedDevice(format!(
            "no adapter's name contains \"{wanted}\"; choose one of: {}",
            names.join(", ")
        ))),
    }
}
