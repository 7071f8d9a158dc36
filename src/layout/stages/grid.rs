//! The buffers that G1 to G7 share in the grid tier: the nodes binned into cells, and a pyramid of those cells' sums.

use super::bodies::Bodies;
use super::inputs::{NamedBuffers, StageInputs};
use crate::Result;
use crate::gpu::{Binder, Buffer, Dispatch, Kernel, Recording, shader};
use crate::ops::{self, RadixSort};

/// A cell with more nodes is summed by a whole workgroup.
pub(super) const HUB_SIZE: usize = 1024;
const COARSEST_SIDE: usize = 4;

pub(super) struct Grid<'a> {
    pub inputs: StageInputs<'a>,
    pub side: usize,
    /// The counting sort leaves its results in the half of these buffers that it does not read.
    pub sort: RadixSort,
    pub bodies: Bodies,
    pub cell_hist: Buffer<u32>,
    pub cell_start: Buffer<u32>,
    pub hub_args: Buffer<u32>,
    hub_list: Buffer<u32>,
    hub_counters: Buffer<u32>,
    pyramid: Buffer<[f32; 4]>,
    least_cell: f32,
    mean_radius: f32,
}

/// About two cells to a node along each axis, up to a limit that fixes the pyramid's cost.
fn finest_side(nodes: usize, dim: usize) -> usize {
    let limit = if dim == 2 { 512 } else { 128 };
    (3..).map(|bits| 1usize << bits).find(|&side| side >= limit || (side / 2).pow(dim as u32) >= nodes).unwrap_or(limit)
}

/// The side of each level, finest first.
pub(super) fn sides(finest: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(finest), |side| Some(side / 2)).take_while(|&side| side >= COARSEST_SIDE)
}

impl<'a> Grid<'a> {
    pub(super) fn new(inputs: StageInputs<'a>, sort: &RadixSort) -> Result<Self> {
        let StageInputs { buffers, model, .. } = inputs;
        let (context, radii) = (&buffers.context, model.laws.radii());
        let side = finest_side(buffers.count, buffers.dim);
        let keys = side.pow(buffers.dim as u32) + (1 << buffers.dim);
        let coarser: usize = sides(side).skip(1).map(|side| side.pow(buffers.dim as u32)).sum();
        let sort = sort.with_bits(if model.settings.deterministic { keys.ilog2() + 1 } else { 8 })?;
        Ok(Self {
            inputs,
            side,
            bodies: Bodies::new(buffers, &sort, None)?,
            sort,
            cell_hist: context.zeroed(keys)?,
            cell_start: context.zeroed(keys + 1)?,
            hub_args: context.upload(&[0, 1, 1])?,
            hub_list: context.zeroed(buffers.count / HUB_SIZE)?,
            hub_counters: context.zeroed(1)?,
            pyramid: context.zeroed(keys + coarser)?,
            least_cell: radii.iter().fold(model.laws.floor, |least, radius| least.max(2.0 * radius)),
            mean_radius: (radii.iter().map(|&radius| f64::from(radius)).sum::<f64>() / buffers.count as f64) as f32,
        })
    }

    pub(super) fn node_count(&self) -> usize {
        self.inputs.buffers.count
    }

    pub(super) fn cells(&self, side: usize) -> usize {
        side.pow(self.inputs.buffers.dim as u32)
    }

    pub(super) fn exposed(&self) -> NamedBuffers {
        self.bodies.exposed(&self.sort).into_iter().chain(self.cell_buffers()).collect()
    }

    pub(super) fn dispatch(&self, kernel: Kernel) -> Binder<'a> {
        self.bind(self.inputs.buffers.spatial(kernel))
    }

    /// A thread for each node, with the model's law of push.
    pub(super) fn repel(&self, kernel: Kernel) -> Result<Dispatch> {
        self.bind(self.inputs.repulsive(kernel)).threads(self.node_count())
    }

    /// The work that counts the `keys` of each cell, and finds where each cell starts in sorted order.
    pub(super) fn find_ranges(&self, keys: &Buffer<u32>) -> Result<Recording> {
        let context = &self.inputs.buffers.context;
        let mut recording = ops::histogram(context, keys, &self.cell_hist)?;
        recording.append(&ops::copy(context, &self.cell_hist, &self.cell_start)?);
        recording.append(&ops::exclusive_scan(context, &self.cell_start)?);
        Ok(recording)
    }

    fn cell_buffers(&self) -> [(&'static str, Buffer<u32>); 6] {
        [
            ("cell_hist", self.cell_hist.clone()),
            ("cell_start", self.cell_start.clone()),
            ("pyramid", self.pyramid.cast()),
            ("hub_list", self.hub_list.clone()),
            ("hub_counters", self.hub_counters.clone()),
            ("hub_args", self.hub_args.clone()),
        ]
    }

    fn bind(&self, kernel: Kernel) -> Binder<'a> {
        let binder = self.bodies.bind(self.inputs.dispatch(&kernel.with(shader!("layout/stages/grid/frame"))));
        (self.cell_buffers().iter().fold(binder, |binder, (name, buffer)| binder.bind(name, buffer)))
            .bind("keys", self.sort.keys())
            .bind("sorted_keys", self.sort.sorted_keys())
            .param("side", self.side as u32)
            .param("cells", self.cells(self.side) as u32)
            .param("least_cell", self.least_cell)
            .param("mean_radius", self.mean_radius)
            .param("most_groups", self.inputs.buffers.context.gpu().limits().max_compute_workgroups_per_dimension)
    }
}
