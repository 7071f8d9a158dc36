//! G1 to G7 of the grid tier: bin the nodes, sum a pyramid of cells, and take a fixed set of cells on each level.

use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::layout::LayoutStage::{Centroids, Far, Key, Near, Pyramid, Ranges, Sort};
use crate::layout::models::model::Model;
use crate::layout::nodes::Nodes;
use crate::layout::stages::bodies::Bodies;
use crate::layout::stages::stage::Stages;
use crate::ops::{self, RadixSort};

/// A cell with more nodes is summed by a whole workgroup.
const HUB_SIZE: usize = 1024;
const COARSEST_SIDE: usize = 4;

struct Grid<'a> {
    nodes: &'a Nodes,
    side: usize,
    least_cell: f32,
    mean_radius: f32,
    sort: RadixSort,
    /// The sorted keys. The counting sort leaves its results in the half of the sort's buffers that it does not read.
    sorted_keys: Buffer<u32>,
    bodies: Bodies,
    cell_hist: Buffer<u32>,
    cell_start: Buffer<u32>,
    pyramid: Buffer<[f32; 4]>,
    hub_list: Buffer<u32>,
    hub_counters: Buffer<u32>,
    hub_args: Buffer<u32>,
}

/// About two cells to a node along each axis, up to a limit that fixes the pyramid's cost.
pub(crate) fn side(nodes: usize, dim: usize) -> usize {
    let limit = if dim == 2 { 512 } else { 128 };
    (3..).map(|bits| 1usize << bits).find(|&side| side >= limit || (side / 2).pow(dim as u32) >= nodes).unwrap_or(limit)
}

pub(crate) fn plan(nodes: &Nodes, model: &Model, sort: &RadixSort, stages: &mut Stages) -> Result<()> {
    let grid = Grid::new(nodes, model, sort)?;
    let context = &nodes.context;
    stages.add(Key, grid.dispatch(nodes.spatial(kernel!("layout/grid/cell_key"))).threads(nodes.count)?);
    if model.settings.deterministic {
        stages.add(Sort, grid.sort.sort_indices(context)?);
        stages.add(Ranges, grid.find_ranges(&grid.sorted_keys)?);
    } else {
        let cursors = context.zeroed(grid.cell_start.len())?;
        let scatter = grid.dispatch(nodes.spatial(kernel!("layout/grid/scatter"))).bind("cursors", &cursors);
        stages.add(Sort, grid.find_ranges(grid.sort.keys())?);
        stages.add(Sort, ops::copy(context, &grid.cell_start, &cursors)?);
        stages.add(Sort, scatter.threads(nodes.count)?);
    }
    stages.add(Ranges, grid.bodies.gather(nodes)?);
    stages.add(Centroids, grid.sum_cells()?);
    stages.add(Pyramid, grid.coarsen()?);
    stages.add(Far, grid.dispatch(nodes.repulsive(kernel!("layout/grid/far_cells"))).threads(nodes.count)?);
    stages.add(Near, grid.dispatch(nodes.repulsive(kernel!("layout/grid/near_cells"))).threads(nodes.count)?);
    for (name, buffer) in grid.buffers() {
        stages.expose(name, &buffer);
    }
    stages.expose("cell_key", grid.sort.keys());
    stages.expose("sorted_key", &grid.sorted_keys);
    grid.bodies.expose(stages);
    Ok(())
}

impl<'a> Grid<'a> {
    fn new(nodes: &'a Nodes, model: &Model, sort: &RadixSort) -> Result<Self> {
        let context = &nodes.context;
        let side = side(nodes.count, nodes.dim);
        let keys = side.pow(nodes.dim as u32) + (1 << nodes.dim);
        let coarser: usize = sides(side).skip(1).map(|side| side.pow(nodes.dim as u32)).sum();
        let sort = sort.with_bits(if model.settings.deterministic { keys.ilog2() + 1 } else { 8 })?;
        let radii = model.radii.as_deref().unwrap_or_default();
        Ok(Self {
            nodes,
            side,
            least_cell: radii.iter().fold(model.floor, |least, radius| least.max(2.0 * radius)),
            mean_radius: (radii.iter().map(|&radius| f64::from(radius)).sum::<f64>() / nodes.count as f64) as f32,
            sorted_keys: sort.sorted_keys().clone(),
            bodies: Bodies::new(nodes, sort.sorted_values())?,
            sort,
            cell_hist: context.zeroed(keys)?,
            cell_start: context.zeroed(keys + 1)?,
            pyramid: context.zeroed(keys + coarser)?,
            hub_list: context.zeroed(nodes.count / HUB_SIZE)?,
            hub_counters: context.zeroed(1)?,
            hub_args: context.upload(&[0, 1, 1])?,
        })
    }

    fn buffers(&self) -> [(&'static str, Buffer<u32>); 6] {
        [
            ("cell_hist", self.cell_hist.clone()),
            ("cell_start", self.cell_start.clone()),
            ("pyramid", self.pyramid.cast()),
            ("hub_list", self.hub_list.clone()),
            ("hub_counters", self.hub_counters.clone()),
            ("hub_args", self.hub_args.clone()),
        ]
    }

    fn cells(&self, side: usize) -> usize {
        side.pow(self.nodes.dim as u32)
    }

    fn dispatch(&self, kernel: Kernel) -> Binder<'_> {
        let binder = self.bodies.bind(self.nodes.dispatch(&kernel.with(shader!("layout/grid/frame"))));
        (self.buffers().iter().fold(binder, |binder, (name, buffer)| binder.bind(name, buffer)))
            .bind("keys", self.sort.keys())
            .bind("sorted_keys", &self.sorted_keys)
            .param("side", self.side as u32)
            .param("cells", self.cells(self.side) as u32)
            .param("least_cell", self.least_cell)
            .param("mean_radius", self.mean_radius)
            .param("most_groups", self.nodes.context.gpu().limits().max_compute_workgroups_per_dimension)
    }

    fn find_ranges(&self, keys: &Buffer<u32>) -> Result<Recording> {
        let context = &self.nodes.context;
        let mut recording = ops::histogram(context, keys, &self.cell_hist)?;
        recording.append(&ops::copy(context, &self.cell_hist, &self.cell_start)?);
        recording.append(&ops::exclusive_scan(context, &self.cell_start)?);
        Ok(recording)
    }

    fn sum_cells(&self) -> Result<Recording> {
        let cells = self.nodes.spatial(kernel!("layout/grid/centroids")).constant("HUB_SIZE", HUB_SIZE as u32);
        let hubs = self.nodes.spatial(kernel!("layout/grid/hub_centroids", "lib/workgroup_reduce"));
        [self.dispatch(cells).threads(self.cell_hist.len()), self.dispatch(hubs).indirect(&self.hub_args)]
            .into_iter()
            .collect()
    }

    fn coarsen(&self) -> Result<Recording> {
        let mut recording = Recording::default();
        let (mut first_child, mut first_parent) = (0, self.cell_hist.len());
        for side in sides(self.side).skip(1) {
            let binder = self.dispatch(self.nodes.spatial(kernel!("layout/grid/coarsen")));
            let binder = binder.param("first_child", first_child as u32).param("child_side", 2 * side as u32);
            recording.push(binder.threads(self.cells(side))?);
            (first_child, first_parent) = (first_parent, first_parent + self.cells(side));
        }
        Ok(recording)
    }
}

/// The side of each level, finest first.
fn sides(finest: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(finest), |side| Some(side / 2)).take_while(|&side| side >= COARSEST_SIDE)
}
