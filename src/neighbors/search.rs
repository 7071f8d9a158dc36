//! A search for the nearest members of some queries, as a phase for each batch of them.
//!
//! Products find a few more than are wanted, whose distances are then computed from differences. Where the error bound
//! of the products cannot rule out a nearer member, that query is searched again by differences alone.

use std::ops::Range;
use std::sync::Arc;

use wgpu::DeviceType;

use super::found::{Found, Lists};
use super::points::{Points, group_by};
use super::result::Neighbors;
use super::rounds::{Cells, find_cells, visit_cells};
use super::selection::{Arithmetic, Entry, Members, Selection, pair_flops, tile_for};
use super::space::Space;
use crate::gpu::{Buffer, Gpu};
use crate::ops::Tile;
use crate::schedule::{Plan, Planner, Steps};
use crate::{Error, Result};

/// The lists of a batch take at most a quarter of the bytes of the vectors, or this many.
const LEAST_LIST_BYTES: usize = 64 << 20;
/// Few queries share the members among layers, to have about this many workgroups on a GPU and on a software driver.
const BUSY_GROUPS: [usize; 2] = [2048, 16];
const LEAST_TILES_IN_LAYER: usize = 8;
/// One thread merges a query's layers.
const MOST_ENTRIES_MERGED: usize = 4096;

/// What the job goes on with, once it has a `T`.
pub(super) type Then<T> = Arc<dyn Fn(T, &Planner) -> Result<Plan<Neighbors>> + Send + Sync>;

/// What a search is for.
#[derive(Clone)]
pub(super) struct Query {
    pub space: Arc<Space>,
    pub queries: Arc<Points>,
    pub among: Arc<Points>,
    /// Those as the members of a single cell.
    pub all: Arc<Members>,
    pub wanted: usize,
    pub arithmetic: Arithmetic,
    /// If it is approximate, the cells and how many of them each query visits.
    pub visits: Option<(Arc<Cells>, usize)>,
}

impl Query {
    /// Finds the lists of these rows of the queries.
    pub(super) fn search(&self, planner: &Planner, rows: &[u32], then: Then<Found>) -> Result<Plan<Neighbors>> {
        self.add_to(Found::default(), planner, rows, then)
    }

    pub(super) fn tile(&self, gpu: &Gpu) -> Tile {
        tile_for(gpu, self.among.len().max(self.queries.len()))
    }

    fn add_to(&self, found: Found, planner: &Planner, rows: &[u32], then: Then<Found>) -> Result<Plan<Neighbors>> {
        if rows.is_empty() || self.wanted == 0 {
            return then(found, planner);
        }
        Arc::new(Batches::new(self.clone(), planner, rows, then)?).plan(planner, 0, found, Vec::new())
    }

    /// The entries of a list.
    fn keep(&self) -> usize {
        match self.arithmetic {
            Arithmetic::Products => self.wanted + self.wanted / 8 + 3,
            Arithmetic::Differences => self.wanted,
        }
    }

    fn visit_count(&self) -> usize {
        self.visits.as_ref().map_or(0, |&(_, count)| count)
    }

    /// The search for `rows` rows that this one has left unsure. A few would not fill the tiles of the cells.
    fn more_careful(&self, gpu: &Gpu, rows: usize) -> Self {
        let are_many = rows > self.tile(gpu).shape[0] * self.visit_count();
        let visits = self.visits.clone().filter(|_| self.arithmetic == Arithmetic::Products && are_many);
        Self { arithmetic: Arithmetic::Differences, visits, ..self.clone() }
    }
}

struct Batches {
    query: Query,
    /// By window.
    rows: Vec<u32>,
    ranges: Vec<Range<usize>>,
    layers: usize,
    /// The batches use these in turn.
    lists: Buffer<Entry>,
    nearest_cells: Buffer<Entry>,
    then: Then<Found>,
}

impl Batches {
    fn new(query: Query, planner: &Planner, rows: &[u32], then: Then<Found>) -> Result<Self> {
        let (gpu, keep, side) = (planner.gpu(), query.keep(), query.tile(planner.gpu()).shape[0]);
        let bytes = (size_of_val(query.queries.array.values()) / 4).max(LEAST_LIST_BYTES);
        let entries = bytes.min(gpu.limits().max_storage_buffer_binding_size as usize / 2) / size_of::<Entry>();
        let tile_flops = side as u64 * pair_flops(query.among.dimensions(), query.arithmetic);
        let most_lists = (gpu.flops_per_submit() / tile_flops) as usize;
        let most_lists = most_lists.min(entries / (keep + query.visit_count()).max(2)).max(1);

        let (rows, starts) = group_by(rows, query.queries.windows.len(), |row| query.queries.window_of(row));
        let batches = |ends: &[u32]| {
            let (start, end) = (ends[0] as usize, ends[1] as usize);
            let size = (end - start).div_ceil((end - start).div_ceil(most_lists).max(1)).max(1);
            (start..end).step_by(size).map(move |first| first..end.min(first + size))
        };
        let ranges: Vec<_> = starts.windows(2).flat_map(batches).collect();
        let largest = ranges.iter().map(Range::len).max().unwrap_or(1);
        let layers = (BUSY_GROUPS[usize::from(gpu.info().device_type == DeviceType::Cpu)]
            .div_ceil(largest.div_ceil(side)))
        .min(query.among.len() / (LEAST_TILES_IN_LAYER * side))
        .min(MOST_ENTRIES_MERGED / keep)
        .min(most_lists / largest);
        let layers = if query.visits.is_some() { 1 } else { layers.max(1) };
        let (lists, nearest_cells) = (largest * keep * layers, largest * query.visit_count());
        let (lists, nearest_cells) = (planner.zeroed(lists)?, planner.zeroed(nearest_cells)?);
        Ok(Self { query, rows, ranges, layers, lists, nearest_cells, then })
    }

    fn plan(
        self: Arc<Self>,
        planner: &Planner,
        index: usize,
        found: Found,
        unsure: Vec<u32>,
    ) -> Result<Plan<Neighbors>> {
        let query = &self.query;
        let Some(range) = self.ranges.get(index).cloned() else {
            if !unsure.is_empty() && query.arithmetic == Arithmetic::Differences && query.visits.is_none() {
                return Err(Error::Compute(format!("the device gave too few neighbours for row {}", unsure[0])));
            }
            return query.more_careful(planner.gpu(), unsure.len()).add_to(found, planner, &unsure, self.then.clone());
        };
        let (rows, keep) = (&self.rows[range.clone()], query.keep());
        let selection = Selection {
            context: planner,
            space: &query.space,
            tile: query.tile(planner.gpu()),
            arithmetic: query.arithmetic,
            window: &query.queries.windows[query.queries.window_of(rows[0])],
            queries: &query.queries.upload(planner, rows)?,
            lists: &self.lists.slice(0..rows.len() * keep * self.layers)?,
            keep,
            among: &query.among,
        };
        let plan = self.comparisons(selection)?;
        let (mut ending, lists) = (selection.merge()?, self.lists.slice(0..rows.len() * keep)?);
        let bounds = (query.arithmetic == Arithmetic::Products).then(|| planner.zeroed(rows.len())).transpose()?;
        if let Some(bounds) = &bounds {
            ending.append(&selection.refine(bounds)?);
        }
        let last = Ending { batches: self.clone(), index, found, unsure, lists, bounds };
        Ok(match ending.is_empty() {
            true => last.after(plan),
            false => plan.then(move |_, _| Ok(last.clone().after(Plan::intermediate().step(ending.clone())))),
        })
    }

    /// A step takes each query to one more cell, or past one more span of all the members.
    fn comparisons(&self, selection: Selection) -> Result<Plan<Neighbors>> {
        let mut plan = Plan::intermediate().setup(selection.clear()?);
        if let Some((cells, visits)) = &self.query.visits {
            let nearest_cells = self.nearest_cells.slice(0..selection.queries.len() * visits)?;
            return Ok((plan.setup(find_cells(selection, cells, &nearest_cells)?))
                .step(visit_cells(selection, cells, &nearest_cells)?)
                .steps(Steps::Exactly(*visits as u32)));
        }
        let mut steps = 1;
        for members in self.query.among.windows.iter().zip(&self.query.all.windows) {
            let (tasks, longest) = selection.tasks_for_all(members.1)?;
            let span = selection.span().min(longest);
            plan = plan.step(selection.compare(members, &tasks, [0, span, span])?);
            steps = steps.max(longest.div_ceil(span));
        }
        Ok(plan.steps(Steps::Exactly(steps as u32)))
    }
}

/// What the host needs to take in a batch's lists, and go on with the next.
#[derive(Clone)]
struct Ending {
    batches: Arc<Batches>,
    index: usize,
    found: Found,
    unsure: Vec<u32>,
    lists: Buffer<Entry>,
    bounds: Option<Buffer<f32>>,
}

impl Ending {
    fn after(self, plan: Plan<Neighbors>) -> Plan<Neighbors> {
        self.bounds.iter().fold(plan.read(&self.lists), Plan::read).then(move |readback, planner| {
            let Batches { query, rows, ranges, .. } = &*self.batches;
            let lists = Lists::new(&rows[ranges[self.index].clone()], readback.get(&self.lists)?);
            let bounds = self.bounds.as_ref().map(|bounds| readback.get(bounds)).transpose()?;
            let unsure =
                [&self.unsure[..], &lists.unsure_rows(&query.queries, query.wanted, bounds.as_deref())].concat();
            self.batches.clone().plan(planner, self.index + 1, self.found.with(lists), unsure)
        })
    }
}
