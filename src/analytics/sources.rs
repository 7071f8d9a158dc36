//! Searches from many sources, a batch at a time: what betweenness, closeness and harmonic centrality share.
//!
//! Every node gathers from its neighbours and adds to totals of its own, so no sum depends on the order of threads.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::Scores;
use super::phase::{Phase, Phased};
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::graph::Random;
use crate::ops::{SparseRows, for_each};
use crate::schedule::Planner;
use crate::{Error, Result};

const LEVELS_PER_STEP: usize = 4;
/// A node's marks are one word, with four bits for each slot.
const MOST_SLOT_BITS: u32 = 3;
/// Past this, an array gets fewer slots even where a binding could hold it.
const MOST_BYTES: u64 = 1 << 30;
/// From this many arcs, a row has a workgroup to itself.
const HUB: u32 = 128;
/// The place of a node that is no source. It stays out of every batch, whatever a kernel subtracts or adds.
const NO_PLACE: u32 = 1 << 31;
/// A few roundings of `f32`, so that 0.1 + 0.2 ties with 0.3.
const TIE: f32 = 1.0 + 4.0 * f32::EPSILON;

/// `Wave` of `analytics/sources/batch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Wave {
    place: [u32; 4],
    fault: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Centrality {
    Betweenness,
    Closeness,
    Harmonic,
}

/// One run of a [`Centrality`].
#[derive(Clone, Copy)]
pub(super) struct Sources {
    pub centrality: Centrality,
    pub samples: Option<u32>,
    pub seed: u64,
    /// What the mean over the other sources is multiplied by.
    pub scale: f64,
}

pub(super) fn require_samples(samples: Option<u32>) -> Result<()> {
    match samples {
        Some(0 | 1) => Err(Error::invalid("samples", "an estimate needs at least 2; leave it out to use all nodes")),
        _ => Ok(()),
    }
}

impl Sources {
    /// Paths arrive along the rows of `inward`. Betweenness goes back along those of `outward`.
    pub(super) fn plan(self, planner: &Planner, inward: &SparseRows, outward: &SparseRows) -> Phased<Scores> {
        let batches = Batches::new(self, planner, inward)?;
        let (nodes, count) = (inward.row_count(), batches.source_count);
        let mut level = Recording::default();
        if inward.is_weighted() {
            level.append(&batches.gather(inward, kernel!("analytics/sources/relax"))?.stage("relax"));
        }
        if self.centrality == Centrality::Betweenness {
            let brandes = |backwards: bool| kernel!("analytics/sources/brandes").constant("BACKWARDS", backwards);
            level.append(&batches.gather(inward, brandes(false))?.stage("count paths"));
            level.append(&batches.gather(outward, brandes(true))?.stage("go back"));
        } else if !inward.is_weighted() {
            level.append(&batches.gather(inward, kernel!("analytics/sources/reach"))?.stage("reach"));
        }
        let turn = |after_start: bool| {
            let kernel = batches.specialize(kernel!("analytics/sources/turn").writes_control());
            batches
                .bind(planner.dispatch(&kernel))
                .bind("coming", &batches.wave)
                .param("after_start", after_start)
                .groups(1)
        };
        level.push(turn(false)?);

        let start = batches.specialize(kernel!("analytics/sources/start"));
        let start = for_each(planner, start, nodes << batches.slot_bits, |binder| batches.bind(binder))?;
        let mut step = Recording::from_iter([start, turn(true)?]);
        (0..LEVELS_PER_STEP).for_each(|_| step.append(&level));

        let scores = planner.zeroed(nodes)?;
        let finish = for_each(planner, batches.specialize(kernel!("analytics/sources/finish")), nodes, |binder| {
            (batches.bind(binder).bind("scores", &scores))
                .param("scale_of_source", (self.scale / (count.max(2) - 1) as f64) as f32)
                .param("scale_of_other", (self.scale / count.max(1) as f64) as f32)
        })?;
        let wave = batches.wave.clone();
        let plan = Phase::then(move |readback, _| match readback.get(&wave)?[0].fault {
            0 => Ok(Scores::plan(&scores)?.step(finish.clone())),
            _ => Err(Error::invalid(
                "weight",
                "some edges are too short to add to the length of a path in f32, so betweenness cannot tell the \
                 shortest paths. Narrow the range of the weights, or leave them out (--no-weights)",
            )),
        });
        let plan = plan.repeat(step, u32::MAX).read(&batches.wave);
        Ok(plan.note("sources", count).note("sources in a batch", batches.size))
    }
}

struct Batches<'a> {
    planner: &'a Planner,
    centrality: Centrality,
    weighted: bool,
    tie: f32,
    source_count: usize,
    slot_bits: u32,
    size: u32,
    wave: Buffer<Wave>,
    arrays: Vec<(&'static str, Buffer<u32>)>,
}

impl<'a> Batches<'a> {
    fn new(sources: Sources, planner: &'a Planner, rows: &SparseRows) -> Result<Self> {
        let (Sources { centrality, samples, seed, .. }, nodes, weighted) =
            (sources, rows.row_count(), rows.is_weighted());
        let source_count = samples.map_or(nodes, |samples| nodes.min(samples as usize));
        let mut places = vec![NO_PLACE; nodes];
        let order =
            if source_count < nodes { Random::new(seed).permutation(nodes) } else { (0..nodes as u32).collect() };
        (0..).zip(&order[..source_count]).for_each(|(place, &node)| places[node as usize] = place);

        // The arrays of `analytics/sources/batch.wgsl` with their words in a slot, the widest first.
        let (per_slot, words): (u32, &[_]) = match (centrality, weighted) {
            (Centrality::Betweenness, false) => (4, &[("paths", 12), ("totals", 4)]),
            (Centrality::Betweenness, true) => (4, &[("paths", 12), ("distances", 4), ("totals", 4)]),
            (_, false) => (128, &[("reached", 8), ("totals", 4)]),
            (_, true) => (4, &[("distances", 4), ("totals", 4)]),
        };
        let room = planner.gpu().limits().max_storage_buffer_binding_size.min(MOST_BYTES);
        let widest_bytes = 4 * words[0].1 * nodes as u64;
        let pays = |bits: &u32| (widest_bytes << bits) <= room && source_count > ((per_slot as usize) << (bits - 1));
        let slot_bits = (1..=MOST_SLOT_BITS).rfind(pays).unwrap_or(0);
        let mut arrays = vec![("places", planner.upload(&places)?), ("marks", planner.zeroed(2 + 2 * nodes)?)];
        for &(name, words) in words {
            arrays.push((name, planner.zeroed((words as usize * nodes) << slot_bits)?));
        }
        let is_whole = planner.graph()?.weights().unwrap_or_default().par_iter().all(|weight| weight.fract() == 0.0);
        let (tie, size, wave) = (if is_whole { 1.0 } else { TIE }, per_slot << slot_bits, planner.zeroed(1)?);
        Ok(Self { planner, centrality, weighted, tie, source_count, slot_bits, size, wave, arrays })
    }

    fn specialize(&self, kernel: Kernel) -> Kernel {
        (kernel.with(shader!("analytics/sources/batch")))
            .constant("WEIGHTED", self.weighted)
            .constant("BETWEENNESS", self.centrality == Centrality::Betweenness)
            .constant("CLOSENESS", self.centrality == Centrality::Closeness)
            .constant("HARMONIC", self.centrality == Centrality::Harmonic)
    }

    fn bind(&self, binder: Binder<'a>) -> Binder<'a> {
        (self.arrays.iter().fold(binder, |binder, (name, array)| binder.bind(name, array)))
            .bind("wave", &self.wave)
            .param("node_count", self.arrays[0].1.len() as u32)
            .param("slot_bits", self.slot_bits)
            .param("hub_count", 0u32)
            .param("source_count", self.source_count as u32)
            .param("batch_size", self.size)
            .param("tie", self.tie)
    }

    fn gather(&self, rows: &SparseRows, kernel: Kernel) -> Result<Recording> {
        let kernel = self.specialize(kernel).with(shader!("analytics/sources/gather")).with(shader!("lib/loops"));
        let kernel = kernel.constant("ORDERED", rows.tier_order().is_some());
        let hubs = rows.host_offsets().par_windows(2).filter(|row| row[1] - row[0] >= HUB).count();
        let binder = rows.bind_arcs(self.bind(self.planner.dispatch(&kernel)), &rows.windows()[0]);
        let binder = binder.bind_some("order", rows.tier_order()).param("hub_count", hubs as u32);
        Ok(binder.groups(hubs + (rows.row_count() - hubs).div_ceil(256 >> self.slot_bits))?.into())
    }
}
