//! A kernel with its buffers, its parameters and its size.

use std::sync::Arc;

use super::pipeline::Pipeline;
use super::{Buffer, Gpu};
use crate::Result;

/// A GPU does about this much arithmetic in the time that a kernel here takes over a byte that it binds.
const FLOPS_PER_BYTE: u64 = 32;

/// A dispatch that is ready to be encoded, any number of times. It is cheap to clone, and keeps its buffers alive.
#[derive(Clone, Debug)]
pub struct Dispatch(pub(super) Arc<Bound>);

#[derive(Debug)]
pub(super) struct Bound {
    pub gpu: Gpu,
    pub pipeline: Arc<Pipeline>,
    pub bind_group: wgpu::BindGroup,
    pub size: Size,
    pub stated_flops: Option<u64>,
    pub buffers: Vec<Buffer<u32>>,
}

#[derive(Debug)]
pub(super) enum Size {
    Direct { groups: u32, folded: [u32; 3] },
    Indirect(Buffer<u32>),
}

impl Dispatch {
    /// The kernel's name.
    pub(crate) fn name(&self) -> &str {
        &self.0.pipeline.name
    }

    /// Whether its kernel is one of this crate's.
    pub(super) fn is_built_in(&self) -> bool {
        self.0.pipeline.trusted
    }

    pub(crate) fn binds<T>(&self, buffer: &Buffer<T>) -> bool {
        self.0.buffers.iter().any(|bound| bound.is_same(buffer))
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
        pass.set_pipeline(self.0.gpu.compile(&self.0.pipeline)?);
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
            return Err(crate::Error::too_large("a dispatch, in workgroups,", groups, room));
        }
        pass.set_pipeline(self.0.gpu.compile(&self.0.pipeline)?);
        pass.set_bind_group(0, &self.0.bind_group, &[]);
        pass.dispatch_workgroups(width.min(groups as u32), (groups as u32).div_ceil(width.max(1)), 1);
        Ok(())
    }
}
