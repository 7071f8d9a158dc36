//! The arrays of one batch of searches, and the kernels that work on them.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::lengths::Arcs;
use super::share::Share;
use crate::analytics::weights::Unit;
use crate::analytics::weights::double::{MOST_WHOLE, NO_PATH};
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::graph::Random;
use crate::memory::tabulate;
use crate::ops::{ArcWindow, SparseRows, Sweep, for_each};
use crate::schedule::Planner;
use crate::{Error, Result};

const LEVELS_PER_STEP: usize = 4;
/// With fewer arcs to a node, levels are many and brief, and the start of a step takes as long as one of them.
const THIN_DEGREE: usize = 5;
const THIN_LEVELS_PER_STEP: usize = 16;
/// A node's marks are one word, with four bits for each slot.
const MOST_SLOT_BITS: u32 = 3;
/// Past this, an array gets fewer slots even where a binding could hold it.
const MOST_BYTES: u64 = 1 << 30;
/// From this many arcs, a row has a workgroup to itself.
const HUB: u32 = 128;
/// About as many workgroups as a large GPU runs at once. A thin level is quickest in no more than these.
const BUSY_GROUPS: usize = 1024;
/// The most runs of 32 nodes for one of them, as far as its memory goes.
const MOST_RUNS: usize = 30;
/// The slots and arcs from which it pays to select the nodes of a level, on a GPU and on a software driver.
const ITEMS_TO_SELECT: [usize; 2] = [1 << 21, 1 << 12];
/// The place of a node that is no source. It stays out of every batch, whatever a kernel subtracts or adds.
pub(super) const NO_PLACE: u32 = 1 << 31;
/// The place of a source that is left to another share. It too stays out of every batch.
const OTHER_SHARE: u32 = NO_PLACE + 1;
/// Lengths that are not whole tie within so many of their last bits. That is about 2e-10 of them, as in igraph.
const TIE: u32 = 1 << 23;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Centrality {
    Betweenness,
    Closeness,
    Harmonic,
}

/// The searches of one [`Centrality`].
#[derive(Clone, Copy)]
pub(super) struct Sources {
    pub centrality: Centrality,
    pub samples: Option<u32>,
    pub seed: u64,
    pub share: Option<Share>,
    /// What the mean over the other sources is multiplied by.
    pub scale: f64,
}

/// `Wave` of `analytics/centrality/batch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Wave {
    place: [u32; 4],
    pub fault: u32,
}

pub(super) struct Batches<'a> {
    planner: &'a Planner,
    centrality: Centrality,
    weighted: bool,
    double: bool,
    unit: Unit,
    slot_bits: u32,
    arrays: Vec<(&'static str, Buffer<u32>)>,
    /// The sources of all shares, and those that this job searches from.
    pub source_count: usize,
    pub searches: usize,
    pub size: u32,
    pub wave: Buffer<Wave>,
    /// Each node's place among the sources.
    pub places: Arc<Vec<u32>>,
}

/// The input `sources`, in which a node that may be a source has any number but 0.
fn marked_sources(planner: &Planner, nodes: usize) -> Result<Option<&[f32]>> {
    let Some(input) = planner.input("sources") else { return Ok(None) };
    input.require_vector("sources", nodes)?;
    let marks = input.host().ok_or_else(|| Error::invalid("sources", "the array must be on the host too"))?.values();
    if nodes > 0 && marks.iter().all(|&mark| mark == 0.0) {
        return Err(Error::invalid("sources", "it is 0 for every node, which leaves none to search from"));
    }
    Ok(Some(marks))
}

impl<'a> Batches<'a> {
    pub(super) fn new(sources: Sources, planner: &'a Planner, arcs: &Arcs, unit: Unit) -> Result<Self> {
        let Sources { centrality, samples, seed, share, .. } = sources;
        let (nodes, double) = (arcs.rows.row_count(), arcs.is_double());
        let weighted = double || arcs.rows.is_weighted();
        let marked = marked_sources(planner, nodes)?;
        let candidates = marked.map_or(nodes, |marks| marks.iter().filter(|&&mark| mark != 0.0).count());
        let source_count = samples.map_or(candidates, |samples| candidates.min(samples as usize));
        let mut places = tabulate(nodes, |_| NO_PLACE);
        // A generator shuffles its nodes with the same numbers, and the seed itself would pick one corner of its graph.
        let mut random = Random::new(Random::new(seed).next_u64());
        let mut order = match (source_count < candidates, marked) {
            (true, None) => random.start_of_permutation(nodes, source_count),
            (true, Some(_)) => random.permutation(nodes),
            (false, _) => (0..nodes as u32).collect(),
        };
        order.retain(|&node| marked.is_none_or(|marks| marks[node as usize] != 0.0));
        let own = &order[share.map_or(0..source_count, |share| share.places(source_count))];
        order[..source_count].iter().for_each(|&node| places[node as usize] = OTHER_SHARE);
        (0..).zip(own).for_each(|(place, &node)| places[node as usize] = place);

        // The arrays of `analytics/centrality/batch.wgsl` with their words in a slot.
        let distances = ("distances", if double { 16 } else { 4 });
        let (per_slot, words): (u32, &[_]) = match (centrality, weighted) {
            (Centrality::Betweenness, false) => (4, &[("paths", 12), ("totals", 4)]),
            (Centrality::Betweenness, true) => (4, &[("paths", 12), distances, ("totals", 4)]),
            (_, false) => (128, &[("reached", 8), ("totals", 4)]),
            (_, true) => (4, &[distances, ("totals", 4)]),
        };
        let room = planner.gpu().limits().max_storage_buffer_binding_size.min(MOST_BYTES);
        let widest_bytes = 4 * words.iter().fold(0, |most, array| array.1.max(most)) * nodes as u64;
        // The slots decide in which order a hub's paths are added, and a share must round as the whole does.
        let to_hold = if centrality == Centrality::Betweenness { source_count } else { own.len() };
        let pays = |bits: &u32| (widest_bytes << bits) <= room && to_hold > ((per_slot as usize) << (bits - 1));
        let slot_bits = (1..=MOST_SLOT_BITS).rfind(pays).unwrap_or(0);
        let mut arrays = vec![("places", planner.upload(&places)?), ("marks", planner.zeroed(2 + 4 * nodes)?)];
        for &(name, words) in words {
            arrays.push((name, planner.zeroed((words as usize * nodes) << slot_bits)?));
        }
        let (size, wave, places) = (per_slot << slot_bits, planner.zeroed(1)?, Arc::new(places));
        let searches = own.len();
        Ok(Self {
            planner,
            centrality,
            weighted,
            double,
            unit,
            slot_bits,
            arrays,
            source_count,
            searches,
            size,
            wave,
            places,
        })
    }

    /// A few levels. Paths arrive along `inward`, and betweenness goes back along `outward`. Without those, every node is
    /// due in every level.
    pub(super) fn step(&self, inward: &Arcs, outward: Option<&Arcs>) -> Result<Recording> {
        let items = (inward.rows.row_count() + inward.rows.arc_count()) << self.slot_bits;
        let pays = items >= ITEMS_TO_SELECT[usize::from(self.planner.gpu().is_software())];
        let select = outward.filter(|_| pays).map(|outward| self.select(outward)).transpose()?;
        let mut level = select.clone().unwrap_or_default().stage("select");
        let gather = |arcs, kernel: Kernel| self.gather(arcs, kernel.constant("SELECTED", select.is_some()));
        if self.double {
            level.append(&gather(inward, kernel!("analytics/centrality/relax_doubles"))?.stage("relax"));
        } else if self.weighted {
            level.append(&gather(inward, kernel!("analytics/centrality/relax"))?.stage("relax"));
        }
        if self.centrality == Centrality::Betweenness {
            let brandes = |counts: bool, goes_back: bool| {
                let kernel = kernel!("analytics/centrality/brandes", "analytics/centrality/counts");
                kernel.constant("COUNTS", counts).constant("GOES_BACK", goes_back)
            };
            // Where both ways take the same arcs, one dispatch for both spares each level an idle one.
            let way_back = outward.filter(|&outward| !std::ptr::eq(outward, inward));
            level.append(&gather(inward, brandes(true, way_back.is_none()))?.stage("count paths"));
            if let Some(outward) = way_back {
                level.append(&gather(outward, brandes(false, true))?.stage("go back"));
            }
        } else if !self.weighted {
            level.append(&gather(inward, kernel!("analytics/centrality/reach"))?.stage("reach"));
        }
        let next_level = |after_start: bool| {
            let kernel = self.specialize(kernel!("analytics/centrality/next_level").writes_control());
            self.bind(self.planner.dispatch(&kernel))
                .bind("upcoming", &self.wave)
                .param("after_start", after_start)
                .groups(1)
        };
        level.push(next_level(false)?);

        let start = self.specialize(kernel!("analytics/centrality/start"));
        let start = for_each(self.planner, start, self.places.len(), |binder| self.bind(binder))?;
        let mut step = Recording::from_iter([start, next_level(true)?]);
        let is_thin = select.is_some() && inward.rows.arc_count() < THIN_DEGREE * inward.rows.row_count();
        (0..if is_thin { THIN_LEVELS_PER_STEP } else { LEVELS_PER_STEP }).for_each(|_| step.append(&level));
        Ok(step)
    }

    pub(super) fn specialize(&self, kernel: Kernel) -> Kernel {
        (kernel.with(shader!("analytics/centrality/batch")).with(shader!("analytics/weights/double")))
            .constant("UNREACHED", NO_PATH)
            .constant("MOST_WHOLE", MOST_WHOLE)
            .constant("WEIGHTED", self.weighted)
            .constant("DOUBLE", self.double)
            .constant("BETWEENNESS", self.centrality == Centrality::Betweenness)
            .constant("CLOSENESS", self.centrality == Centrality::Closeness)
            .constant("HARMONIC", self.centrality == Centrality::Harmonic)
    }

    pub(super) fn bind(&self, binder: Binder<'a>) -> Binder<'a> {
        (self.arrays.iter().fold(binder, |binder, (name, array)| binder.bind(name, array)))
            .bind("wave", &self.wave)
            .param("node_count", self.places.len() as u32)
            .param("slot_bits", self.slot_bits)
            .param("hub_count", 0u32)
            .param("source_count", self.searches as u32)
            .param("batch_size", self.size)
            .param("units", self.unit.scale as f32)
            .param("tie", if self.unit.is_whole && self.unit.scale == 1.0 { 0 } else { TIE })
    }

    fn select(&self, Arcs { rows, .. }: &Arcs) -> Result<Recording> {
        let kernel = SparseRows::dealing(self.specialize(kernel!("analytics/centrality/select")));
        let sweep = Sweep::new(self.planner, rows)?;
        let threads = rows.row_count().min(256 * BUSY_GROUPS).max(rows.row_count() / MOST_RUNS);
        let select = |window| self.bind(sweep.bind(self.planner.dispatch(&kernel), window)).threads(threads);
        rows.windows().iter().map(select).collect()
    }

    fn gather(&self, Arcs { rows, doubles, .. }: &Arcs, kernel: Kernel) -> Result<Recording> {
        let kernel = (self.specialize(kernel).with(shader!("analytics/centrality/gather")).with(shader!("lib/loops")))
            .constant("ORDERED", rows.tier_order().is_some())
            .constant("WINDOWED", rows.windows().len() > 1)
            .constant("MOST_RUNS", MOST_RUNS as u32);
        let hubs = rows.rows_of_at_least(HUB) as usize;
        let all_runs = (rows.row_count() - hubs).div_ceil(32);
        // A turn has a node for each seat.
        let runs = all_runs.div_ceil(BUSY_GROUPS).clamp(8 >> self.slot_bits, MOST_RUNS);
        let gather = |(index, window): (usize, &ArcWindow)| {
            let end = window.arcs().end;
            (rows.bind_arcs(self.bind(self.planner.dispatch(&kernel)), window))
                .bind_some("weights", doubles.get(index))
                .bind_some("order", rows.tier_order())
                .param("hub_count", hubs as u32)
                .param("last_start", (end - usize::from(end < rows.arc_count())) as u32)
                .param("runs", runs as u32)
                .groups(hubs + all_runs.div_ceil(runs))
        };
        rows.windows().iter().enumerate().map(gather).collect()
    }
}
