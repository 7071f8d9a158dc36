//! A kernel with its buffers, its parameters and its size.

use std::sync::Arc;

use bytemuck::Pod;
use wgpu::naga::ScalarKind;

use super::pipeline::Pipeline;
use super::specialize::Parameter;
use super::{Buffer, Context, Scalar};
use crate::{Error, Result};

/// A GPU does about this much arithmetic in the time that a kernel here takes over a byte that it binds.
const FLOPS_PER_BYTE: u64 = 32;

/// A dispatch that is ready to be encoded, any number of times. It is cheap to clone, and keeps its buffers alive.
#[derive(Clone, Debug)]
pub struct Dispatch(Arc<Bound>);

#[derive(Debug)]
struct Bound {
    pipeline: Arc<Pipeline>,
    bind_group: wgpu::BindGroup,
    size: Size,
    stated_flops: Option<u64>,
    buffers: Vec<Buffer<u32>>,
}

#[derive(Debug)]
enum Size {
    Direct { groups: u32, folded: [u32; 3] },
    Indirect(Buffer<u32>),
}

impl Dispatch {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.0.pipeline.name
    }

    /// The number of workgroups, unless a buffer decides it.
    pub(crate) fn groups(&self) -> Option<u32> {
        match self.0.size {
            Size::Direct { groups, .. } => Some(groups),
            Size::Indirect(_) => None,
        }
    }

    /// An estimate of its work, as the number of floating-point operations that take as long.
    pub(crate) fn flops(&self) -> u64 {
        self.0.stated_flops.unwrap_or_else(|| FLOPS_PER_BYTE * self.0.buffers.iter().map(Buffer::byte_len).sum::<u64>())
    }

    /// Its work, where that is known and no guess from the size of its buffers.
    pub(crate) fn stated_flops(&self) -> Option<u64> {
        self.0.stated_flops
    }

    pub(crate) fn encode(&self, pass: &mut wgpu::ComputePass<'_>) -> Result<()> {
        pass.set_pipeline(self.0.pipeline.compiled()?);
        pass.set_bind_group(0, &self.0.bind_group, &[]);
        match &self.0.size {
            Size::Direct { folded: [x, y, z], .. } => pass.dispatch_workgroups(*x, *y, *z),
            Size::Indirect(counts) => pass.dispatch_workgroups_indirect(counts.raw(), counts.offset()),
        }
        Ok(())
    }

    /// Encodes the first workgroups, enough for `threads`. The kernel must not rely on `idle` to stop the rest.
    #[cfg(feature = "render")]
    pub(crate) fn encode_first(&self, pass: &mut wgpu::ComputePass<'_>, threads: usize) -> Result<()> {
        let groups = threads.div_ceil(self.0.pipeline.interface.workgroup_size as usize) as u64;
        let [width, height, _] = if let Size::Direct { folded, .. } = self.0.size { folded } else { [0; 3] };
        let room = u64::from(width) * u64::from(height);
        if groups > room {
            return Err(Error::too_large("a dispatch, in workgroups,", groups, room));
        }
        pass.set_pipeline(self.0.pipeline.compiled()?);
        pass.set_bind_group(0, &self.0.bind_group, &[]);
        pass.dispatch_workgroups(width.min(groups as u32), (groups as u32).div_ceil(width.max(1)), 1);
        Ok(())
    }
}

/// Builds a [`Dispatch`]. What the kernel does not use is ignored, so one call site can serve all its variants.
#[must_use]
pub struct Binder<'a> {
    context: &'a Context,
    pipeline: Result<Arc<Pipeline>>,
    buffers: Vec<(&'a str, Buffer<u32>)>,
    parameters: Vec<(&'a str, Scalar)>,
    when_done: bool,
    flops: Option<u64>,
}

impl<'a> Binder<'a> {
    pub(super) fn new(context: &'a Context, pipeline: Result<Arc<Pipeline>>) -> Self {
        Self { context, pipeline, buffers: Vec::new(), parameters: Vec::new(), when_done: false, flops: None }
    }

    /// Binds the kernel's variable `name`. A later call for the same name wins.
    pub fn bind<T: Pod>(mut self, name: &'a str, buffer: &Buffer<T>) -> Self {
        self.buffers.push((name, buffer.cast()));
        self
    }

    /// Binds a buffer that only some variants of the kernel use.
    pub fn bind_some<T: Pod>(self, name: &'a str, buffer: Option<&Buffer<T>>) -> Self {
        match buffer {
            Some(buffer) => self.bind(name, buffer),
            None => self,
        }
    }

    /// Sets the member `name` of the kernel's uniform structs. A later call for the same name wins.
    pub fn param(mut self, name: &'a str, value: impl Into<Scalar>) -> Self {
        self.parameters.push((name, value.into()));
        self
    }

    /// Runs even after the job has ended, as a kernel that publishes results must.
    pub fn even_when_done(mut self) -> Self {
        self.when_done = true;
        self
    }

    /// States the [work](Dispatch::flops) of a kernel whose time does not follow the size of its buffers.
    pub(crate) fn flops(mut self, flops: u64) -> Self {
        self.flops = Some(flops);
        self
    }

    /// Finishes with enough workgroups for `threads` threads.
    pub fn threads(self, threads: usize) -> Result<Dispatch> {
        let size = self.pipeline.as_ref().map_or(1, |pipeline| pipeline.interface.workgroup_size);
        self.groups(threads.div_ceil(size as usize))
    }

    /// Finishes with `groups` workgroups.
    pub fn groups(self, groups: usize) -> Result<Dispatch> {
        let axis = u64::from(self.context.gpu().limits().max_compute_workgroups_per_dimension);
        let limit = axis.saturating_pow(3).min(1 << 31);
        if groups as u64 > limit {
            return Err(Error::too_large("a dispatch, in workgroups,", groups as u64, limit));
        }
        let groups = groups as u64;
        let z = groups.div_ceil(axis * axis).max(1);
        let y = groups.div_ceil(axis * z).max(1);
        let folded = [groups.div_ceil(y * z), y, z].map(|count| count as u32);
        self.finish(Size::Direct { groups: groups as u32, folded })
    }

    /// Finishes with the three workgroup counts that an earlier kernel left in `counts`. Only the first axis counts
    /// towards `group_index`.
    pub fn indirect(self, counts: &Buffer<u32>) -> Result<Dispatch> {
        self.finish(Size::Indirect(counts.clone()))
    }

    fn finish(self, size: Size) -> Result<Dispatch> {
        let pipeline = self.pipeline.clone()?;
        let gpu = self.context.gpu();
        let mut buffers = Vec::new();
        for slot in &pipeline.interface.slots {
            let buffer = match (slot.name.as_str(), last_named(&self.buffers, &slot.name, &pipeline), &slot.parameters)
            {
                ("control", ..) => self.context.control().cast(),
                ("launch", ..) => self.context.upload(&self.launch(&size))?,
                (_, Err(_), Some(parameters)) => self.context.upload(&self.words(parameters, &pipeline)?)?,
                (_, bound, _) => bound?.clone(),
            };
            let limit = gpu.limits().max_storage_buffer_binding_size;
            if buffer.byte_len() > limit {
                let what = format!("`{}` of kernel {} on {}, in bytes,", slot.name, pipeline.name, gpu.info().name);
                return Err(Error::too_large(what, buffer.byte_len(), limit));
            }
            buffers.push(buffer);
        }
        let entries: Vec<_> = (0..)
            .zip(&buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::Buffer(buffer.binding()),
            })
            .collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some(&pipeline.name), layout: &pipeline.layout, entries: &entries };
        let bind_group = gpu.guard(|| Ok(gpu.device().create_bind_group(&descriptor)))?;
        Ok(Dispatch(Arc::new(Bound { pipeline, bind_group, size, stated_flops: self.flops, buffers })))
    }

    /// `Launch` of `lib/launch.wgsl`.
    fn launch(&self, size: &Size) -> [u32; 4] {
        match *size {
            Size::Direct { groups, folded } => [groups, folded[0], folded[1], self.when_done.into()],
            Size::Indirect(_) => [u32::MAX, 0, 0, self.when_done.into()],
        }
    }

    fn words(&self, parameters: &[Parameter], pipeline: &Pipeline) -> Result<Vec<u32>> {
        let mut words = Vec::new();
        for parameter in parameters {
            words.resize(parameter.word, 0);
            words.push(match (*last_named(&self.parameters, &parameter.name, pipeline)?, parameter.kind) {
                (Scalar::Bool(value), ScalarKind::Uint) => value.into(),
                (Scalar::U32(value), ScalarKind::Uint) => value,
                (Scalar::I32(value), ScalarKind::Sint) => value.cast_unsigned(),
                (Scalar::F32(value), ScalarKind::Float) => value.to_bits(),
                (value, kind) => {
                    let reason = format!("kernel {} declares it {kind:?} and was given {value:?}", pipeline.name);
                    return Err(Error::invalid(&parameter.name, reason));
                }
            });
        }
        Ok(words)
    }
}

fn last_named<'a, T>(given: &'a [(&str, T)], name: &str, pipeline: &Pipeline) -> Result<&'a T> {
    let found = given.iter().rev().find(|(other, _)| *other == name).map(|(_, value)| value);
    found.ok_or_else(|| Error::invalid(name, format!("kernel {} uses it and it was not given", pipeline.name)))
}
