//! Binding a kernel's buffers and parameters by name.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::naga::ScalarKind;

use super::dispatch::{Bound, Size};
use super::pipeline::Pipeline;
use super::specialize::Parameter;
use super::uniforms::Uniforms;
use super::{Adjustable, Buffer, BufferPool, Dispatch, Scalar};
use crate::{Error, Result};

/// `Control` of `lib/launch.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Control {
    pub iteration: u32,
    pub done: u32,
    pub stop: u32,
    pub fault: u32,
    pub residual: f32,
    pub tally: u32,
}

/// What all dispatches of a job share.
#[derive(Clone, Debug)]
pub(super) struct JobBuffers {
    pub pool: BufferPool,
    pub control: Buffer<Control>,
    pub control_done: Buffer<u32>,
    pub uniforms: Uniforms,
}

/// Builds a [`Dispatch`]. What the kernel does not use is ignored, so one call site can serve all its variants.
#[must_use]
pub struct Binder<'a> {
    job: &'a JobBuffers,
    pipeline: Result<Arc<Pipeline>>,
    buffers: Vec<(&'a str, Buffer<u32>)>,
    parameters: Vec<(&'a str, Scalar)>,
    adjustable: Option<&'a Adjustable>,
    when_done: bool,
    flops: Option<u64>,
}

impl<'a> Binder<'a> {
    pub(super) fn new(job: &'a JobBuffers, pipeline: Result<Arc<Pipeline>>) -> Self {
        Self {
            job,
            pipeline,
            buffers: Vec::new(),
            parameters: Vec::new(),
            adjustable: None,
            when_done: false,
            flops: None,
        }
    }

    /// Binds the kernel's variable `name`. A later call for the same name wins.
    pub fn bind<T: Pod>(mut self, name: &'a str, buffer: &Buffer<T>) -> Self {
        self.buffers.push((name, buffer.cast()));
        self
    }

    /// Binds a buffer that only some variants of the kernel use.
    pub(crate) fn bind_some<T: Pod>(self, name: &'a str, buffer: Option<&Buffer<T>>) -> Self {
        match buffer {
            Some(buffer) => self.bind(name, buffer),
            None => self,
        }
    }

    /// Sets the member `name` of the kernel's uniform structs to a `bool`, `u32`, `i32` or `f32`. A later call
    /// for the same name wins.
    pub fn param(mut self, name: &'a str, value: impl Into<Scalar>) -> Self {
        self.parameters.push((name, value.into()));
        self
    }

    /// Takes the parameters that it is not given from `parameters`, and follows their changes.
    pub(crate) fn adjustable(self, parameters: &'a Adjustable) -> Self {
        Self { adjustable: Some(parameters), ..self }
    }

    /// Makes no dispatch, and gives `parameters` those that were set here.
    pub(crate) fn store(self, parameters: &Adjustable) {
        self.parameters.into_iter().for_each(|(name, value)| parameters.set(name, value));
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
        let axis = u64::from(self.job.pool.gpu().limits().max_compute_workgroups_per_dimension);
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
    pub(crate) fn indirect(self, counts: &Buffer<u32>) -> Result<Dispatch> {
        self.finish(Size::Indirect(counts.clone()))
    }

    fn finish(self, size: Size) -> Result<Dispatch> {
        let pipeline = self.pipeline.clone()?;
        let gpu = self.job.pool.gpu();
        let mut buffers = Vec::new();
        for slot in &pipeline.interface.slots {
            let buffer = match (slot.name.as_str(), last_named(&self.buffers, &slot.name, &pipeline), &slot.parameters)
            {
                ("control", ..) => self.job.control.cast(),
                ("control_done", ..) => self.job.control_done.clone(),
                ("launch", ..) => self.unchanging(&self.launch(&size))?,
                (_, Err(_), Some(parameters)) => self.uniform(parameters, &pipeline)?,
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
        Ok(Dispatch(Arc::new(Bound {
            gpu: gpu.clone(),
            pipeline,
            bind_group,
            size,
            stated_flops: self.flops,
            buffers,
        })))
    }

    /// `Launch` of `lib/launch.wgsl`.
    fn launch(&self, size: &Size) -> [u32; 4] {
        match *size {
            Size::Direct { groups, folded } => [groups, folded[0], folded[1], self.when_done.into()],
            Size::Indirect(_) => [u32::MAX, 0, 0, self.when_done.into()],
        }
    }

    fn uniform(&self, parameters: &[Parameter], pipeline: &Pipeline) -> Result<Buffer<u32>> {
        let mut words = Vec::new();
        for Parameter { name, word, kind } in parameters {
            let given = last_named(&self.parameters, name, pipeline).copied();
            words.resize(*word, 0);
            words.push(
                match (given.or_else(|error| self.adjustable.and_then(|all| all.get(name)).ok_or(error))?, kind) {
                    (value @ (Scalar::Bool(_) | Scalar::U32(_)), ScalarKind::Uint)
                    | (value @ Scalar::I32(_), ScalarKind::Sint)
                    | (value @ Scalar::F32(_), ScalarKind::Float) => value.bits(),
                    (value, kind) => {
                        let reason = format!("kernel {} declares it {kind:?} and was given {value:?}", pipeline.name);
                        return Err(Error::invalid(name, reason));
                    }
                },
            );
        }
        let is_followed = |all: &&Adjustable| parameters.iter().any(|it| all.get(&it.name).is_some());
        let Some(adjustable) = self.adjustable.filter(is_followed) else { return self.unchanging(&words) };
        let uniform = self.job.pool.upload(&words)?;
        parameters.iter().for_each(|it| adjustable.follow(&it.name, words[it.word], &uniform, it.word));
        Ok(uniform)
    }

    fn unchanging(&self, words: &[u32]) -> Result<Buffer<u32>> {
        self.job.uniforms.holding(&self.job.pool, words)
    }
}

fn last_named<'a, T>(given: &'a [(&str, T)], name: &str, pipeline: &Pipeline) -> Result<&'a T> {
    let found = given.iter().rev().find(|(other, _)| *other == name).map(|(_, value)| value);
    found.ok_or_else(|| Error::invalid(name, format!("kernel {} uses it and it was not given", pipeline.name)))
}
