//! Opening or adopting a device, its cache of pipelines, and handing work to its queue.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::adapter::{self, TENSOR_FEATURES, choose_adapter, has_tensor_cores, ranked_adapters};
use super::directx::advise_on_fxc;
use super::drivers;
use super::guard::{LateErrors, guard};
use super::memory_size::memory_size;
use super::options::memory_limit_from_env;
use super::pipeline::Pipeline;
use super::platform::{IN_BROWSER, block_on};
use super::queries::QueryRing;
use super::{GpuOptions, Kernel};
use crate::{Error, Result};

/// Drivers and the Vulkan loader are known to race when threads list adapters or open devices at once.
static OPENING: Mutex<()> = Mutex::new(());

/// Holds [`OPENING`] while `work` runs, but not while a browser has it wait.
async fn alone<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| {
        let _alone = OPENING.lock();
        work.as_mut().poll(context)
    })
    .await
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
    /// Bytes read back.
    pub downloaded_bytes: u64,
    /// Buffers created, staging buffers included.
    pub allocations: u64,
    /// Pipelines compiled.
    pub compilations: u64,
    /// Submits of commands to the queue.
    pub submits: u64,
}

/// A device with its queue and its compiled kernels. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    check_shaders: bool,
    software_kernels: bool,
    tensor_cores: bool,
    memory_limit: Option<u64>,
    memory_size: Option<u64>,
    lost: Arc<OnceLock<String>>,
    has_unsent_writes: AtomicBool,
    is_hosted: AtomicBool,
    usage: Mutex<Usage>,
    pipelines: Mutex<HashMap<Kernel, Arc<Pipeline>>>,
    queries: Mutex<Option<Arc<QueryRing>>>,
    /// The count of [`LateErrors`] that `pipelines` are from.
    late_errors: AtomicU32,
}

impl Gpu {
    /// For one batch. More would take minutes, and Metal has room for only so many command buffers.
    pub(crate) const MOST_SUBMITS: u64 = 512;

    /// Opens the fastest adapter. `SPRINGFIELD_ADAPTER`, `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` narrow the choice.
    pub fn open() -> Result<Self> {
        Self::open_with(GpuOptions::default())
    }

    /// Opens a device as `options` say.
    pub fn open_with(options: GpuOptions) -> Result<Self> {
        block_on(Self::request(options))
    }

    /// As [`open_with`](Self::open_with), for a browser too.
    pub async fn request(options: GpuOptions) -> Result<Self> {
        alone(Self::connect(options)).await
    }

    async fn connect(options: GpuOptions) -> Result<Self> {
        let memory_limit = options.memory_limit.map(Ok).or_else(memory_limit_from_env).transpose()?;
        let adapter = choose_adapter(options.adapter.clone()).await?;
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
            required_limits: options.limits.clone().unwrap_or_else(|| adapter.limits()),
            // Blocks start small, since a driver takes 30 ms over the usual first one that the host can read.
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 16 << 20..256 << 20 },
            ..Default::default()
        };
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::UnsupportedDevice(format!("{} cannot be opened: {error}", info.name)))?;
        Self::wrap(device, queue, info, &options, tensor_cores, memory_limit).inspect(Self::notice_loss)
    }

    /// Works on a device that the host application owns. The host's callbacks stay as they are.
    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue, info: wgpu::AdapterInfo) -> Result<Self> {
        let gpu = Self::wrap(device, queue, info, &GpuOptions::default(), false, memory_limit_from_env().transpose()?)?;
        // Only there does a callback join the host's, and not replace it.
        if IN_BROWSER {
            gpu.notice_loss();
        }
        Ok(gpu)
    }

    fn notice_loss(&self) {
        let lost = self.0.lost.clone();
        self.device().set_device_lost_callback(move |reason, message| {
            lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });
    }

    fn wrap(
        device: wgpu::Device,
        queue: wgpu::Queue,
        mut info: wgpu::AdapterInfo,
        options: &GpuOptions,
        tensor_cores: bool,
        memory_limit: Option<u64>,
    ) -> Result<Self> {
        if IN_BROWSER && info.name.is_empty() {
            info.name = "the browser's GPU".into();
        }
        let software_kernels = options.software_kernels.unwrap_or(info.device_type == wgpu::DeviceType::Cpu);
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
        let memory_size = memory_limit.or_else(|| memory_size(&device, info.device_type));
        let (lost, has_unsent_writes, is_hosted, usage, pipelines, queries, late_errors) = Default::default();
        Ok(Self(Arc::new(Shared {
            device,
            queue,
            info,
            limits,
            check_shaders: options.check_shaders,
            software_kernels,
            tensor_cores,
            memory_limit,
            memory_size,
            lost,
            has_unsent_writes,
            is_hosted,
            usage,
            pipelines,
            queries,
            late_errors,
        })))
    }

    /// The adapters of this machine, in the order that [`Gpu::open`] prefers them.
    pub fn adapters() -> Result<Vec<wgpu::AdapterInfo>> {
        Ok(block_on(alone(ranked_adapters()))?.iter().map(wgpu::Adapter::get_info).collect())
    }

    /// If this machine has a GPU and [`Gpu::adapters`] lists only software drivers: what keeps it from use, and how to
    /// mend that. Only Linux is looked at.
    pub fn unusable() -> Option<String> {
        drivers::advice().filter(|_| adapter::are_software(&Self::adapters().unwrap_or_default()))
    }

    /// The adapter that the command line or the environment asks for. It fails if there is none such, or none at all.
    #[cfg(all(feature = "cli", feature = "render"))]
    pub(crate) fn chosen_adapter() -> Result<Option<wgpu::AdapterInfo>> {
        let adapter = block_on(alone(choose_adapter(None)))?;
        Ok(super::AdapterChoice::of_process().map(|_| adapter.get_info()))
    }

    /// The adapter's name, kind and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.0.info
    }

    /// Whether the driver works on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether few threads should each do much, in private memory. A software driver takes as long over a load or a
    /// barrier as over a hundred sums.
    pub(crate) fn takes_software_kernels(&self) -> bool {
        self.0.software_kernels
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

    pub(super) fn count<T>(&self, change: impl FnOnce(&mut Usage) -> T) -> T {
        change(&mut self.0.usage.lock())
    }

    pub(super) fn memory_limit(&self) -> Option<u64> {
        self.0.memory_limit
    }

    /// The most bytes that could ever be in use, if that is known.
    pub(crate) fn memory_size(&self) -> Option<u64> {
        self.0.memory_size
    }

    /// The most work for one submit, as [`Dispatch::flops`](super::Dispatch::flops) counts it.
    pub(crate) fn flops_per_submit(&self) -> u64 {
        adapter::flops_per_submit(self.info(), self.0.tensor_cores)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Runs `work`, and returns what wgpu objects to.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        guard(self.device(), &self.0.lost, work)
    }

    /// The pipeline of `kernel`, which is made once for each device.
    pub(super) fn pipeline(&self, kernel: &Kernel) -> Result<Arc<Pipeline>> {
        let Shared { device, info, check_shaders, pipelines, .. } = &*self.0;
        // Such an error does not say which of them, if any, has failed.
        if self.0.late_errors.swap(LateErrors::count(), Ordering::Relaxed) != LateErrors::count() {
            pipelines.lock().clear();
        }
        let cached = |all: &HashMap<_, Arc<Pipeline>>| all.get(kernel).filter(|it| !it.has_failed()).cloned();
        if let Some(pipeline) = cached(&pipelines.lock()) {
            return Ok(pipeline);
        }
        // The lock is not held meanwhile, so another thread may get there first.
        let made = self.guard(|| Pipeline::new(device, info, kernel, *check_shaders))?;
        let mut pipelines = pipelines.lock();
        let pipeline = cached(&pipelines).unwrap_or_else(|| Arc::new(made));
        pipelines.insert(kernel.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// They are made for the first job that is timed.
    pub(super) fn queries(&self) -> Result<Arc<QueryRing>> {
        match &mut *self.0.queries.lock() {
            Some(queries) => Ok(queries.clone()),
            none => Ok(none.insert(Arc::new(self.guard(|| Ok(QueryRing::new(self.device())))?)).clone()),
        }
    }

    /// Has the driver compile `pipeline`, unless it has.
    pub(super) fn compile<'a>(&self, pipeline: &'a Pipeline) -> Result<&'a wgpu::ComputePipeline> {
        let compile = || {
            self.count(|usage| usage.compilations += 1);
            self.guard(|| Ok(pipeline.compile(self.device()))).map_err(|error| advise_on_fxc(&pipeline.name, error))
        };
        pipeline.compiled.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    /// The write lands at anybody's next submit, and keeps the buffer and a copy of `bytes` alive until then.
    pub(super) fn write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
        self.queue().write_buffer(buffer, offset, bytes);
        self.0.has_unsent_writes.store(true, Ordering::Release);
    }

    /// Whether writes were waiting for a submit, which the caller then owes them.
    pub(crate) fn take_unsent_writes(&self) -> bool {
        self.0.has_unsent_writes.swap(false, Ordering::AcqRel)
    }

    pub(crate) fn submit(&self, commands: Vec<wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        self.take_unsent_writes();
        self.count(|usage| usage.submits += u64::from(!commands.is_empty()));
        self.queue().submit(commands)
    }

    /// The host submits in every frame, and a submit from a worker could meet its resizing of a window.
    #[cfg(feature = "render")]
    pub(crate) fn leave_flushing_to_host(&self) {
        self.0.is_hosted.store(true, Ordering::Relaxed);
    }

    pub(super) fn may_submit_from_workers(&self) -> bool {
        !self.0.is_hosted.load(Ordering::Relaxed)
    }

    /// Sends the waiting writes and blocks until all submits have run, so that what they held is free.
    pub(crate) fn flush(&self) -> Result<()> {
        let sent = self.guard(|| Ok(self.may_submit_from_workers().then(|| self.submit(Vec::new()))));
        // A destroyed device takes no submit, and still lets go of its last ones.
        sent.and(self.poll(wgpu::PollType::wait_indefinitely()))
    }

    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.guard(|| match self.device().poll(how) {
            Ok(_) | Err(wgpu::PollError::Timeout) => Ok(()),
            Err(error) => Err(Error::DeviceLost(error.to_string())),
        })
    }
}
