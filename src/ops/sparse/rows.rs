//! Sparse rows on the device, and the dispatch of a kernel over them by degree tier and arc window.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::gpu::{Binder, Buffer, Context, Gpu, Kernel, Recording, shader};
use crate::graph::tier_order;
use crate::{Error, Result};

/// The smallest degree in each tier, and the number of threads that share one of its rows.
const TIERS: [(u32, u32); 4] = [(4096, 256), (64, 32), (8, 8), (0, 1)];
const WORKGROUP: u32 = 256;
/// Windows start at multiples of this, so that an array with a value for each arc can be bound from there.
const WINDOW_ALIGNMENT: u64 = 64;
/// The most arcs in a row that is dealt out whole, and the threads that share such a row.
pub(in crate::ops) const SHORT: u32 = 64;
pub(super) const SHORT_LANES: u32 = 4;
/// The most arcs in one piece of a longer row.
pub(in crate::ops) const PIECE: u32 = 256;

/// A run of arcs that fits one storage binding. It may begin and end inside a row.
#[derive(Clone, Debug)]
pub struct ArcWindow {
    pub(crate) first: usize,
    pub(crate) neighbors: Buffer<u32>,
    pub(crate) weights: Option<Buffer<f32>>,
}

impl ArcWindow {
    /// Which of all the arcs these are.
    pub fn arcs(&self) -> Range<usize> {
        self.first..self.first + self.neighbors.len()
    }

    /// The node at the far end of each arc.
    pub(crate) fn neighbors(&self) -> &Buffer<u32> {
        &self.neighbors
    }

    /// The weight of each arc, if the graph has weights.
    pub(crate) fn weights(&self) -> Option<&Buffer<f32>> {
        self.weights.as_ref()
    }

    /// Cuts `arcs` into as few windows as the device allows, and at least one.
    pub(crate) fn ranges(gpu: &Gpu, arcs: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = Self::capacity(gpu);
        (0..arcs.max(1)).step_by(size).map(move |first| first..arcs.min(first + size))
    }

    /// The most arcs in one.
    pub(crate) fn capacity(gpu: &Gpu) -> usize {
        let bytes = gpu.limits().max_storage_buffer_binding_size.min(gpu.limits().max_buffer_size).min(1 << 31);
        ((bytes / 4 / WINDOW_ALIGNMENT).max(1) * WINDOW_ALIGNMENT) as usize
    }
}

/// An order of the rows, on the host and on the device.
#[derive(Clone, Debug)]
pub(super) struct RowOrder {
    pub host: Arc<Vec<u32>>,
    pub device: Buffer<u32>,
}

/// How the rows are brought into tiers.
#[derive(Clone, Debug)]
pub(super) enum Tiering {
    /// All rows are short.
    Flat,
    /// This order has them by falling degree.
    Ordered(RowOrder),
    /// They fall by degree as they are.
    Sorted,
}

/// A square matrix in compressed sparse rows, on the device. Clones share it.
#[derive(Clone, Debug)]
pub struct SparseRows {
    pub(crate) host_offsets: Arc<Vec<u32>>,
    pub(crate) offsets: Buffer<u32>,
    pub(crate) windows: Vec<ArcWindow>,
    pub(super) tiering: Tiering,
    pub(crate) out_degrees: Option<Buffer<u32>>,
    /// The node and the first arc of each piece of the long rows. The first sweep lists them, for all that follow.
    pub(super) pieces: Arc<OnceLock<Buffer<[u32; 2]>>>,
}

impl SparseRows {
    /// Rows that are all in one tier.
    pub(crate) fn new(host_offsets: Vec<u32>, offsets: Buffer<u32>, windows: Vec<ArcWindow>) -> Self {
        let host_offsets = Arc::new(host_offsets);
        Self { host_offsets, offsets, windows, tiering: Tiering::Flat, out_degrees: None, pieces: Arc::default() }
    }

    /// The same rows in degree tiers, if any is long. `upload` gets their order.
    pub(crate) fn with_tiers(&self, upload: impl FnOnce(&[u32]) -> Result<Buffer<u32>>) -> Result<Self> {
        let order = tier_order(&self.host_offsets);
        let tiering = match order.is_empty() {
            true => Tiering::Flat,
            false => Tiering::Ordered(RowOrder { device: upload(&order)?, host: Arc::new(order) }),
        };
        Ok(Self { tiering, ..self.clone() })
    }

    /// The number of rows, and of columns.
    pub fn row_count(&self) -> usize {
        self.host_offsets.len() - 1
    }

    /// The number of arcs in all rows.
    pub fn arc_count(&self) -> usize {
        self.host_offsets[self.row_count()] as usize
    }

    /// Where each row starts among the arcs, and then where the last one ends.
    pub(crate) fn offsets(&self) -> &Buffer<u32> {
        &self.offsets
    }

    /// The host's copy of [`offsets`](Self::offsets).
    pub(crate) fn host_offsets(&self) -> &[u32] {
        &self.host_offsets
    }

    /// The arcs, in order. There is one window unless they exceed a storage binding.
    pub(crate) fn windows(&self) -> &[ArcWindow] {
        &self.windows
    }

    /// Whether the arcs have weights.
    pub(crate) fn is_weighted(&self) -> bool {
        self.windows[0].weights.is_some()
    }

    /// For rows that are being dropped, so that another thread can free what is large.
    #[cfg(feature = "render")]
    pub(crate) fn take_host_arrays(&mut self) -> impl Send + use<> {
        let order = if let Tiering::Ordered(order) = &mut self.tiering { Some(&mut order.host) } else { None };
        (std::mem::take(&mut self.host_offsets), order.map(std::mem::take))
    }

    pub(crate) fn drop_weights(&mut self) {
        self.windows.iter_mut().for_each(|window| window.weights = None);
    }

    /// In the symmetric view, how many arcs at the head of each row belong to edges whose source is that row.
    pub(crate) fn out_degrees(&self) -> Option<&Buffer<u32>> {
        self.out_degrees.as_ref()
    }

    /// The rows by falling degree. There is none if no row has 32 arcs, or if the rows are in that order already.
    pub(crate) fn tier_order(&self) -> Option<&Buffer<u32>> {
        self.order().map(|order| &order.device)
    }

    pub(super) fn order(&self) -> Option<&RowOrder> {
        if let Tiering::Ordered(order) = &self.tiering { Some(order) } else { None }
    }

    pub(super) fn degree(&self, row: u32) -> u32 {
        self.host_offsets[row as usize + 1] - self.host_offsets[row as usize]
    }

    /// Runs `kernel` over the rows, with one dispatch for each window. `bind` adds the kernel's own buffers.
    ///
    /// The kernel has workgroups of 256. It calls `share_of(group, lane)` for its thread's part of a row, and may
    /// declare `neighbors` and `weights`, which hold the window's arcs, and branch on the constant `WEIGHTED`:
    ///
    /// | member of `Share` | meaning |
    /// |---|---|
    /// | `row` | the row |
    /// | `first`, `end` | the row's arcs in this window. The range is empty for a thread with no row |
    /// | `lane`, `lanes` | this thread's place among those that share the row, and their number |
    /// | `writes` | true in one thread of each row that starts in this window or has arcs in it |
    /// | `continues` | whether the row began in an earlier window |
    ///
    /// In a browser no barrier may depend on a thread's own share. One may depend on `share_of(group, 0u).lanes`.
    pub fn dispatch<'a>(
        &self,
        context: &'a Context,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>, &ArcWindow) -> Result<Binder<'a>>,
    ) -> Result<Recording> {
        if self.row_count() == 0 {
            return Ok(Recording::default());
        }
        let kernel = (kernel.with(shader!("lib/tiers")))
            .constant("ORDERED", self.order().is_some())
            .constant("TIERS", TIERS.len() as u32)
            .constant("WEIGHTED", self.is_weighted());
        let dispatch = |window: &ArcWindow| {
            let (table, groups) = self.table(window);
            let binder = (context.dispatch(&kernel))
                .bind("window", &context.upload(&table)?)
                .bind("offsets", &self.offsets)
                .bind_some("order", self.tier_order())
                .bind("neighbors", &window.neighbors)
                .bind_some("weights", window.weights());
            bind(binder, window)?.groups(groups as usize)
        };
        self.windows.iter().map(dispatch).collect()
    }

    /// As [`dispatch`](Self::dispatch), for a kernel that combines one term for each arc of a row.
    ///
    /// The kernel declares the scalar type `Reduced`, its `IDENTITY`, `combine(a, b)` and `term(row, arc, neighbor)`.
    /// All its threads call `reduce_row(share, lane)`, and the one that `writes` gets the result for this window.
    ///
    /// ```
    /// use springfield::View;
    /// use springfield::gpu::{Buffer, Kernel};
    /// use springfield::prelude::*;
    /// use springfield::schedule::{Algorithm, Plan, Planner, Readback};
    ///
    /// const WGSL: &str = "
    ///     alias Reduced = u32;
    ///     const IDENTITY = 0u;
    ///     var<storage, read_write> last: array<u32>;
    ///
    ///     fn combine(a: u32, b: u32) -> u32 { return max(a, b); }
    ///     fn term(row: u32, arc: u32, neighbor: u32) -> u32 { return neighbor; }
    ///
    ///     @compute @workgroup_size(256)
    ///     fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    ///         if idle(group_index(id)) { return; }
    ///         let share = share_of(group_index(id), lane);
    ///         let found = reduce_row(share, lane);
    ///         if share.writes { last[share.row] = max(last[share.row], found); }
    ///     }";
    ///
    /// #[derive(bevy_ecs::component::Component, Clone)]
    /// struct LastNeighbor;
    ///
    /// impl Algorithm for LastNeighbor {
    ///     const NAME: &'static str = "last-neighbor";
    ///     type State = Buffer<u32>;
    ///     type Output = Vec<u32>;
    ///
    ///     fn views(&self) -> Vec<View> {
    ///         vec![View::Forward]
    ///     }
    ///
    ///     fn plan(&self, planner: &Planner) -> springfield::Result<Plan<Buffer<u32>>> {
    ///         let rows = planner.view(View::Forward)?;
    ///         let (last, kernel) = (planner.zeroed(rows.row_count())?, Kernel::new(Self::NAME, WGSL));
    ///         let work = rows.dispatch_reduction(planner, kernel, |binder, _| Ok(binder.bind("last", &last)))?;
    ///         Ok(Plan::new(last.clone()).step(work).read(&last))
    ///     }
    ///
    ///     fn output(&self, last: &Buffer<u32>, readback: &Readback) -> springfield::Result<Vec<u32>> {
    ///         readback.get(last)
    ///     }
    /// }
    ///
    /// let graph = Graph::undirected(3, [(0, 2), (0, 1)])?;
    /// assert_eq!(Engine::new().run(&graph, LastNeighbor)?, [2, 0, 0]);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub fn dispatch_reduction<'a>(
        &self,
        context: &'a Context,
        kernel: Kernel,
        bind: impl Fn(Binder<'a>, &ArcWindow) -> Result<Binder<'a>>,
    ) -> Result<Recording> {
        self.dispatch(context, kernel.with(shader!("lib/row_reduce")), bind)
    }

    /// `kernel` with `ops/sparse/arcs.wgsl` and `lib/loops.wgsl`.
    pub(crate) fn dealing(kernel: Kernel) -> Kernel {
        (kernel.with(shader!("ops/sparse/arcs")).with(shader!("lib/loops")))
            .constant("SHORT", SHORT)
            .constant("SHORT_LANES", SHORT_LANES)
            .constant("PIECE", PIECE)
    }

    /// The same with `lib/keys.wgsl` and the constant `WEIGHTED`, for a kernel that can report a fault.
    pub(crate) fn with_arcs(&self, kernel: Kernel) -> Kernel {
        Self::dealing(kernel).with(shader!("lib/keys")).writes_control().constant("WEIGHTED", self.is_weighted())
    }

    pub(crate) fn bind_arcs<'a>(&self, binder: Binder<'a>, window: &ArcWindow) -> Binder<'a> {
        (binder.bind("offsets", self.offsets()))
            .bind("neighbors", window.neighbors())
            .bind_some("weights", window.weights())
            .param("first_arc", window.arcs().start as u32)
            .param("end_arc", window.arcs().end as u32)
            .param("row_count", self.row_count() as u32)
            .param("piece_count", 0u32)
    }

    /// All the arcs, for `work` that needs them in one binding.
    pub(crate) fn whole(&self, work: &str) -> Result<&ArcWindow> {
        match self.windows() {
            [window] => Ok(window),
            windows => Err(Error::too_large(
                format!("{work} cannot use arc windows, so the number of arcs in one binding of this adapter"),
                self.arc_count() as u64,
                windows[0].arcs().len() as u64,
            )),
        }
    }

    /// How many rows get how many threads, for a plan's notes.
    pub(crate) fn describe_tiers(&self) -> String {
        let mut first = 0;
        let describe = |(min_degree, lanes)| {
            let end = self.rows_of_at_least(min_degree);
            let rows = end - std::mem::replace(&mut first, end);
            (rows > 0).then(|| format!("{rows} of {lanes} lanes"))
        };
        TIERS.into_iter().filter_map(describe).collect::<Vec<_>>().join(", ")
    }

    /// `Window` of `lib/tiers.wgsl`, and the number of workgroups.
    fn table(&self, window: &ArcWindow) -> (Vec<[u32; 4]>, u32) {
        let (first_arc, end_arc) = (window.arcs().start as u32, window.arcs().end as u32);
        let last_start = if end_arc as usize == self.arc_count() { end_arc } else { end_arc - 1 };
        let places = self.places(first_arc, last_start);
        let mut table = vec![[first_arc, end_arc, last_start, 0]];
        let (mut groups, mut first) = (0, places.start);
        for (min_degree, lanes) in TIERS {
            let end = self.rows_of_at_least(min_degree).clamp(places.start, places.end);
            table.push([groups, first, end, lanes.ilog2()]);
            groups += (end - first).div_ceil(WORKGROUP / lanes);
            first = end;
        }
        (table, groups)
    }

    /// The places in the tier order that can hold a row of a window.
    fn places(&self, first_arc: u32, last_start: u32) -> Range<u32> {
        let starts = &self.host_offsets[..self.row_count()];
        if self.order().is_some() {
            return 0..starts.len() as u32;
        }
        let first = starts.partition_point(|&start| start < first_arc).saturating_sub(1);
        first as u32..starts.partition_point(|&start| start <= last_start) as u32
    }

    /// The place in the tier order at which degrees fall under `degree`. Flat rows all count as empty.
    pub(crate) fn rows_of_at_least(&self, degree: u32) -> u32 {
        let degree_at = |place: u32| match &self.tiering {
            Tiering::Flat => 0,
            Tiering::Ordered(order) => self.degree(order.host[place as usize]),
            Tiering::Sorted => self.degree(place),
        };
        let (mut low, mut high) = (0, self.row_count() as u32);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if degree_at(middle) >= degree { (middle + 1, high) } else { (low, middle) };
        }
        low
    }
}
