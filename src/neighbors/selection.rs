//! The dispatches that compare a batch of queries with members, and keep the nearest of each in its list.

use bytemuck::{Pod, Zeroable};
use wgpu::DeviceType;

use super::points::{Point, Points, Window, group_by};
use super::space::Space;
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Gpu, Recording, kernel};
use crate::ops::{Tile, fill, for_each};

/// The entries that a row of a tile can have waiting for its list. With 8, an H200 takes a fifth longer.
const QUEUE: usize = 4;
const FEWEST_FOR_LARGE_TILES: usize = 4096;
/// Debian's lavapipe ends a thread's loops after 65,535 rounds, and keeping the best of a tile takes at most this many.
const MOST_ROUNDS: usize = 60_000;
const ROUNDS_OF_A_TILE: usize = 6500;

/// `Entry` of `neighbors/types.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub score: f32,
    pub row: u32,
}

impl Entry {
    pub(super) fn is_empty(self) -> bool {
        self.row == f32::MAX.to_bits()
    }
}

/// `Task` of `neighbors/types.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Task {
    first_query: u32,
    query_count: u32,
    first_member: u32,
    member_count: u32,
    first_list: u32,
}

/// How scores are computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    /// From dot products, whose rounding errors grow with the distance from the centre.
    Products,
    /// From differences, which takes twice as long.
    Differences,
}

/// Points to be searched, by window and then by cell.
pub(super) struct Members {
    /// Their rows, in that order.
    pub rows: Vec<u32>,
    pub windows: Vec<WindowMembers>,
}

pub(super) struct WindowMembers {
    points: Buffer<Point>,
    /// Where each cell starts. One more marks the end.
    pub starts: Buffer<u32>,
    pub largest_cell: usize,
}

impl Members {
    /// Within a cell they keep the order of `shuffled`. In a sorted one, each might beat all that came before.
    pub(super) fn new(
        context: &Context,
        points: &Points,
        shuffled: &[u32],
        cells: usize,
        cell_of: impl Fn(u32) -> usize + Sync,
    ) -> Result<Self> {
        let key = |row| points.window_of(row) * cells + cell_of(row);
        let (rows, starts) = group_by(shuffled, points.windows.len() * cells, key);
        let window = |starts: &[u32]| {
            Ok(WindowMembers {
                points: points.upload(context, &rows[starts[0] as usize..starts[cells] as usize])?,
                starts: context.upload(&starts.iter().map(|start| start - starts[0]).collect::<Vec<_>>())?,
                largest_cell: starts.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0),
            })
        };
        let windows = starts.windows(cells + 1).step_by(cells).map(window).collect::<Result<_>>()?;
        Ok(Self { rows, windows })
    }
}

/// The tile for a search among `members` points.
pub(super) fn tile_for(gpu: &Gpu, members: usize) -> Tile {
    let [small, large] = Tile::SQUARES;
    let bytes = large.workgroup_bytes() + large.shape[0] * (QUEUE * size_of::<Entry>() + 32);
    let fits = bytes <= gpu.limits().max_compute_workgroup_storage_size as usize;
    if fits && members >= FEWEST_FOR_LARGE_TILES { large } else { small }
}

/// The work of comparing two points, with a share for keeping the best.
pub(super) fn pair_flops(dimensions: usize, arithmetic: Arithmetic) -> u64 {
    (dimensions as u64 + 8) * if arithmetic == Arithmetic::Products { 2 } else { 4 }
}

/// A batch of queries from one window, and their lists.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    pub context: &'a Context,
    pub space: &'a Space,
    pub tile: Tile,
    pub arithmetic: Arithmetic,
    pub window: &'a Window,
    pub queries: &'a Buffer<Point>,
    /// `keep` entries for each query, in each layer.
    pub lists: &'a Buffer<Entry>,
    pub keep: usize,
    pub among: &'a Points,
}

impl Selection<'_> {
    fn layers(&self) -> usize {
        self.lists.len() / (self.keep * self.queries.len())
    }

    pub(super) fn clear(&self) -> Result<Recording> {
        fill(self.context, &self.lists.cast(), f32::MAX)
    }

    /// How many members one dispatch may compare with each query, in each layer.
    pub(super) fn span(&self) -> usize {
        let (gpu, side, dimensions) = (self.context.gpu(), self.tile.shape[0], self.among.dimensions());
        let mut tiles = (gpu.flops_per_submit() / self.flops(side)) as usize;
        if gpu.info().device_type == DeviceType::Cpu {
            tiles = tiles.min(MOST_ROUNDS / (ROUNDS_OF_A_TILE + dimensions / self.tile.depth));
        }
        tiles.clamp(1, 1 << 20) * side
    }

    fn flops(&self, members: usize) -> u64 {
        (self.queries.len() * self.layers() * members) as u64 * pair_flops(self.among.dimensions(), self.arithmetic)
    }

    /// Tasks that compare every query with all `members`, which the layers share, and the largest share.
    pub(super) fn tasks_for_all(&self, members: &WindowMembers) -> Result<(Buffer<Task>, usize)> {
        let (side, queries, members) = (self.tile.shape[0], self.queries.len(), members.points.len());
        let share = members.div_ceil(self.layers()).next_multiple_of(side);
        // Neighbouring workgroups have the same queries, which then stay in the cache.
        let layers = |first_query: usize| {
            (0..members).step_by(share).enumerate().map(move |(layer, first_member)| Task {
                first_query: first_query as u32,
                query_count: side.min(queries - first_query) as u32,
                first_member: first_member as u32,
                member_count: share.min(members - first_member) as u32,
                first_list: (layer * queries) as u32,
            })
        };
        let tasks: Vec<_> = (0..queries).step_by(side).flat_map(layers).collect();
        Ok((self.context.upload(&tasks)?, share))
    }

    /// Runs the `tasks` on `span` members, from the member `first` of each on and `advance` later in each step.
    pub(super) fn compare(
        &self,
        (window, members): (&Window, &WindowMembers),
        tasks: &Buffer<Task>,
        [first, span, advance]: [usize; 3],
    ) -> Result<Dispatch> {
        let kernel =
            kernel!("neighbors/select", "neighbors/queues", "neighbors/heap", "neighbors/operands", "neighbors/types");
        let kernel = (self.tile.specialize(kernel.unchecked()))
            .constant("QUEUE", QUEUE as u32)
            .constant("DIFFERENCES", self.arithmetic == Arithmetic::Differences)
            .constant("VECTOR_LOADS", self.among.dimensions().is_multiple_of(4));
        (self.bind(self.context.dispatch(&kernel), window))
            .bind("tasks", tasks)
            .bind("members", &members.points)
            .bind("center", &self.space.device_center)
            .param("first", first as u32)
            .param("span", span as u32)
            .param("advance", advance as u32)
            .flops(self.flops(span))
            .groups(tasks.len())
    }

    /// Runs the `tasks`, of which none has over `longest` members, to their ends.
    pub(super) fn compare_all(
        &self,
        members: (&Window, &WindowMembers),
        tasks: &Buffer<Task>,
        longest: usize,
    ) -> Result<Recording> {
        let span = self.span().min(longest).max(1);
        (0..longest).step_by(span).map(|first| self.compare(members, tasks, [first, span, 0])).collect()
    }

    /// Leaves the best of all layers in the first.
    pub(super) fn merge(&self) -> Result<Recording> {
        if self.layers() == 1 {
            return Ok(Recording::default());
        }
        let kernel = kernel!("neighbors/merge", "neighbors/heap", "neighbors/types");
        let merge = for_each(self.context, kernel, self.queries.len(), |binder| {
            binder.bind("lists", self.lists).param("keep", self.keep as u32).param("layers", self.layers() as u32)
        });
        merge.map(Recording::from)
    }

    /// Turns scores from products into squares of distances, and leaves each list's worst score in `bounds`.
    pub(super) fn refine(&self, bounds: &Buffer<f32>) -> Result<Recording> {
        let (entries, dimensions) = (self.queries.len() * self.keep, self.among.dimensions());
        let kernel = kernel!("neighbors/refine", "neighbors/operands", "neighbors/types")
            .constant("DIFFERENCES", true)
            .constant("VECTOR_LOADS", dimensions.is_multiple_of(4));
        let mut work = fill(self.context, bounds, f32::MAX)?;
        for window in &self.among.windows {
            let scales = self.context.upload(&self.among.scales[window.rows.clone()])?;
            work.push(for_each(self.context, kernel.clone(), entries, |binder| {
                (self.bind(binder, window).bind("member_scales", &scales).bind("bounds", bounds))
                    .param("member_rows", window.rows.len() as u32)
            })?);
        }
        Ok(work)
    }

    fn bind<'b>(&self, binder: Binder<'b>, members: &Window) -> Binder<'b> {
        (binder.bind("queries", self.queries).bind("lists", self.lists))
            .bind("query_values", &self.window.values)
            .bind("query_fours", &self.window.values)
            .bind("member_values", &members.values)
            .bind("member_fours", &members.values)
            .param("depth", self.among.dimensions() as u32)
            .param("keep", self.keep as u32)
            .param("first_query_row", self.window.rows.start as u32)
            .param("first_member_row", members.rows.start as u32)
            .param("no_direction", self.space.no_direction())
    }
}
