//! A kernel as wgpu holds it: its bind group layout, its shader module and its compute pipeline.

use std::borrow::Cow;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::Kernel;
use super::specialize::{Interface, avoid_uniforms, read_uniforms_first, specialize};
use crate::{Error, Result};

/// It can be bound before the driver has compiled it, so a plan's kernels compile together at its end.
#[derive(Debug)]
pub(super) struct Pipeline {
    pub name: Cow<'static, str>,
    pub interface: Interface,
    pub layout: wgpu::BindGroupLayout,
    /// Until it is compiled.
    source: Mutex<Option<wgpu::ShaderSource<'static>>>,
    /// Only our own kernels have these.
    fewer_checks: Option<wgpu::ShaderRuntimeChecks>,
    /// Our own kernels write workgroup memory before they read it, so it is not cleared for them.
    pub trusted: bool,
    pub compiled: OnceLock<Result<wgpu::ComputePipeline>>,
}

impl Pipeline {
    /// With `checked`, the project's own kernels keep all of wgpu's run-time checks too.
    pub(super) fn new(device: &wgpu::Device, info: &wgpu::AdapterInfo, kernel: &Kernel, checked: bool) -> Result<Self> {
        let _span = tracing::info_span!("parse_kernel", kernel = &*kernel.name).entered();
        let (mut module, mut interface) = specialize(kernel)?;
        // A browser checks this, and wgpu leaves it to the driver.
        let room = u64::from(device.limits().max_compute_workgroup_storage_size);
        if interface.workgroup_bytes > room {
            let what = format!("the workgroup memory of kernel {} on {}, in bytes,", kernel.name, info.name);
            return Err(Error::too_large(what, interface.workgroup_bytes, room));
        }
        #[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
        super::sources::save_source(kernel);
        if kernel.trusted && (cfg!(test) || checked) {
            debug_assert!(interface.storage_buffers() <= 8, "{} binds more than WebGPU promises", kernel.name);
        }
        // Browsers and FXC forbid a barrier after a branch on private memory, and Mesa is behind neither of them.
        if info.device_type == wgpu::DeviceType::Cpu && info.backend == wgpu::Backend::Vulkan {
            read_uniforms_first(&mut module);
            avoid_uniforms(&mut module, &mut interface, device.limits().max_storage_buffers_per_shader_stage as usize);
        }
        let label = Some(&*kernel.name);
        let entries: Vec<_> = (0..)
            .zip(&interface.slots)
            .map(|(binding, slot)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty: slot.kind, has_dynamic_offset: false, min_binding_size: None },
                count: None,
            })
            .collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });

        // The loop counters that wgpu adds stop loops from unrolling, which costs a factor of 2 to 18.
        let fewer_checks = (kernel.trusted && !checked).then(|| wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            bounds_checks: !kernel.unchecked,
            ..wgpu::ShaderRuntimeChecks::checked()
        });
        Ok(Self {
            name: kernel.name.clone(),
            interface,
            layout,
            source: Mutex::new(Some(source_of(module)?)),
            fewer_checks,
            trusted: kernel.trusted,
            compiled: OnceLock::new(),
        })
    }

    /// Whether the driver has refused it. That may have been for want of memory, so another job tries again.
    pub(super) fn has_failed(&self) -> bool {
        self.compiled.get().is_some_and(Result::is_err)
    }

    pub(super) fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let _span = tracing::info_span!("compile_kernel", kernel = &*self.name).entered();
        let label = Some(&*self.name);
        let source =
            self.source.lock().take().expect("a pipeline is compiled once, unless the driver has panicked over it");
        let descriptor = wgpu::ShaderModuleDescriptor { label, source };
        let module = match self.fewer_checks {
            // SAFETY: only this crate's own kernels are trusted. Each of their loops counts up to a bound or walks
            // down a tree of fixed depth, so it ends. Bounds checks stay on, except in kernels whose indices come
            // only from sizes that were checked against their buffers.
            #[expect(unsafe_code)]
            Some(checks) => unsafe { device.create_shader_module_trusted(descriptor, checks) },
            None => device.create_shader_module(descriptor),
        };
        let layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&self.layout)], immediate_size: 0 };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: !self.trusted,
            },
            cache: None,
        })
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn source_of(module: wgpu::naga::Module) -> Result<wgpu::ShaderSource<'static>> {
    Ok(wgpu::ShaderSource::Naga(Cow::Owned(module)))
}

#[cfg(target_arch = "wasm32")]
fn source_of(module: wgpu::naga::Module) -> Result<wgpu::ShaderSource<'static>> {
    let refusal = |error| Error::Compute(format!("a kernel cannot be written for the browser: {error}"));
    Ok(wgpu::ShaderSource::Wgsl(super::browser::wgsl_of(&module).map_err(refusal)?.into()))
}
