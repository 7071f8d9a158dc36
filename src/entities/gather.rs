//! Picks a few nodes' positions out of a large layout, so that only those are read back.

use crate::Result;
use crate::gpu::{Buffer, Dispatch, Gpu, Kernel, kernel};
use crate::layout::LayoutPositions;
use crate::schedule::external::{Background, ExternalWork, Pending};

fn gather_kernel() -> Kernel {
    kernel!("entities/gather")
}

/// Compiles the kernel on a worker, once for each device. Binding it is then brief enough for a frame.
#[derive(Default)]
pub(super) struct GatherKernel(Option<(Gpu, Option<Pending<()>>)>);

impl GatherKernel {
    pub(super) fn forget_other_devices(&mut self, current: &Gpu) {
        self.0.take_if(|(gpu, _)| !gpu.is_same(current));
    }

    /// If compiling has failed, it is tried again in the read, which reports the error.
    pub(super) fn is_ready(&mut self, external: &ExternalWork, background: &Background) -> bool {
        let (_, compiling) = self.0.get_or_insert_with(|| {
            let context = external.context();
            let compile = move || context.and_then(|it| it.prepare(&gather_kernel()).and_then(|()| it.compile()));
            (external.gpu().clone(), Some(background.spawn(compile)))
        });
        compiling.take_if(|compiling| compiling.take().is_some());
        compiling.is_none()
    }
}

/// The kernel, bound to a list of nodes.
pub(super) struct Gather {
    nodes: Vec<u32>,
    positions: Buffer<f32>,
    pub dispatch: Dispatch,
    pub gathered: Buffer<f32>,
}

impl Gather {
    pub(super) fn new(external: &ExternalWork, positions: &LayoutPositions, nodes: &[u32]) -> Result<Self> {
        let context = external.context()?;
        let (listed, gathered) = (context.upload(nodes)?, context.zeroed(nodes.len() * positions.dim)?);
        let dispatch = (context.dispatch(&gather_kernel()))
            .bind("positions", &positions.buffer)
            .bind("listed", &listed)
            .bind("gathered", &gathered)
            .param("count", gathered.len() as u32)
            .param("dim", positions.dim as u32)
            .threads(gathered.len())?;
        Ok(Self { nodes: nodes.to_vec(), positions: positions.buffer.clone(), dispatch, gathered })
    }

    pub(super) fn serves(&self, positions: &LayoutPositions, nodes: &[u32]) -> bool {
        self.positions.is_same(&positions.buffer) && self.nodes == nodes
    }
}
