//! One step of coarsening. Every node joins its most attractive neighbour, so the nodes that have edges at least halve,
//! and a star becomes one node where a matching would take a level for each leaf. If many have no edge, they all become
//! one node too, or they would be most of the work of the coarser levels.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::layout::level::{Finer, Level, count_linked};
use crate::layout::models::Model;
use crate::ops::{Contraction, Merge, Sweep, exclusive_scan, fill, flatten, for_each, gather, sequence};
use crate::schedule::Readback;

const SMOOTHING_ROUNDS: u32 = 8;
/// A lesser share of lone nodes costs less than packing their level again, which parts them.
const LONE_ONE_IN: usize = 8;

/// A coarser level that is being made. Its weights are whole numbers of [`Model::quantum`], so their sums are exact.
pub(super) struct Coarsening {
    finer: Arc<Level>,
    parents: Buffer<u32>,
    contraction: Contraction,
    /// The lone node that all the others join, if they do.
    lone: Option<u32>,
}

impl Coarsening {
    /// `earlier` is the step that made the `finer` level, whose scratch memory serves again.
    pub(super) fn record(
        context: &Context,
        model: &Model,
        finer: Arc<Level>,
        earlier: Option<&Self>,
    ) -> Result<(Self, Recording)> {
        finer.rows.whole("the multilevel start")?;
        let counting = Counting { model, level: &finer };
        let parents = context.zeroed(finer.count())?;
        let (choices, mut work) = choose_partners(context, &counting)?;
        let has_many_lone = LONE_ONE_IN * (finer.count() - finer.linked_count) >= finer.count();
        let first_lone = || finer.rows.host_offsets().windows(2).position(|row| row[0] == row[1]);
        let lone = has_many_lone.then(first_lone).flatten().map(|node| node as u32);
        work.append(&number_clusters(context, &choices, lone, &parents)?);
        let map = counting.specialize(kernel!("layout/start/coarse_arcs"));
        let spare = earlier.map(|earlier| &earlier.contraction.spare);
        let (contraction, contract) =
            Contraction::record(context, &finer.rows, spare, Some(Merge::Sum), map, |binder| {
                counting.bind(binder).bind("parents", &parents)
            })?;
        work.append(&contract);
        Ok((Self { finer, parents, contraction, lone }, work))
    }

    /// What [`level`](Self::level) needs.
    pub(super) fn reads(&self) -> [Buffer<u32>; 2] {
        [self.parents.clone(), self.contraction.offsets.clone()]
    }

    pub(super) fn level(&self, context: &Context, readback: &Readback, model: &Model) -> Result<Level> {
        let parents = readback.get(&self.parents)?;
        let count = parents.par_iter().max().map_or(0, |&last| last as usize + 1);
        let mut offsets = readback.get(&self.contraction.offsets)?;
        offsets.truncate(count + 1);
        self.above(context, offsets, parents, model)
    }

    /// A level of the finer one's shape, which needs the same kernels as a real one and never runs.
    pub(super) fn stand_in(&self, context: &Context, model: &Model) -> Result<Level> {
        self.above(context, self.finer.rows.host_offsets().to_vec(), (0..self.finer.count() as u32).collect(), model)
    }

    fn above(&self, context: &Context, offsets: Vec<u32>, host_parents: Vec<u32>, model: &Model) -> Result<Level> {
        let (count, members) = (offsets.len() - 1, || host_parents.iter().zip(&*self.finer.masses));
        let masses = || {
            let mut masses = vec![0.0; count];
            members().for_each(|(&parent, mass)| masses[parent as usize] += mass);
            masses
        };
        let heaviest = || {
            // Masses are in the order of their bits, and of equal ones the first node wins. No branch is mispredicted.
            let mut ranks = vec![0u64; count];
            for (node, (&parent, mass)) in (0u32..).zip(members()) {
                let best = &mut ranks[parent as usize];
                *best = (u64::from(mass.to_bits()) << 32 | u64::from(!node)).max(*best);
            }
            ranks.into_iter().map(|rank| !(rank as u32)).collect::<Vec<_>>()
        };
        let (rows, (mut masses, heaviest)) =
            rayon::join(|| self.contraction.rows(context, offsets), || rayon::join(masses, heaviest));
        // The mass of them all, in one place, would bend the other components.
        if let Some(cluster) = self.lone.map(|node| host_parents[node as usize] as usize) {
            masses[cluster] = self.finer.masses[heaviest[cluster] as usize];
        }
        let (level, parents, masses) = (self.finer.clone(), self.parents.clone(), Arc::new(masses));
        let finer = Some(Finer { level, parents, host_parents, heaviest, joins_lone_nodes: self.lone.is_some() });
        let positions = context.zeroed(count * model.dim())?;
        let (rows, components) = (rows?, OnceLock::new());
        Ok(Level { linked_count: count_linked(&rows), rows, out_degrees: None, masses, components, positions, finer })
    }
}

/// What `layout/start/count.wgsl` needs to give a level's weights as whole numbers.
struct Counting<'a> {
    model: &'a Model,
    level: &'a Level,
}

impl Counting<'_> {
    fn specialize(&self, kernel: Kernel) -> Kernel {
        let is_coarse = self.level.finer.is_some();
        kernel
            .with(shader!("layout/start/count"))
            .constant("COUNTED", is_coarse)
            .constant("WEIGHS", !is_coarse && self.level.rows.is_weighted())
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        binder.param("quantum", self.model.quantum())
    }
}

/// Each node's partner, or `u32::MAX` if it has no edge.
fn choose_partners(context: &Context, counting: &Counting) -> Result<(Buffer<u32>, Recording)> {
    let Counting { model, level } = counting;
    let with_scores = context.zeroed(2 * level.count())?;
    let choices = with_scores.slice(0..level.count())?;
    let (masses, sweep) = (context.upload(&level.masses)?, Sweep::new(context, &level.rows)?);
    let mut work = fill(context, &choices, u32::MAX)?;
    // On coarse levels the weights tell a stray edge from the others. In a mesh, which has neither many
    // edges nor hubs, this would make long thin clusters.
    let is_small_world = level.is_dense() || level.rows.tier_order().is_some();
    let smoothed =
        (level.finer.is_none() && is_small_world).then(|| smooth(context, counting, &mut work)).transpose()?;
    let choose =
        counting.specialize(kernel!("layout/start/choose", "lib/hash")).constant("SMOOTHED", smoothed.is_some());
    for picks in [false, true] {
        work.append(&sweep.record(choose.clone(), |binder| {
            (counting.bind(binder).bind("masses", &masses).bind("choices", &with_scores))
                .bind_some("smoothed", smoothed.as_ref())
                .param("picks", picks)
                .param("seed", model.settings.short_seed() ^ level.count() as u32)
        })?);
    }
    Ok((choices, work))
}

/// Adds the work that gives each node its smoothed random numbers: the algebraic distance of Chen and Safro (2011).
fn smooth(context: &Context, counting: &Counting, work: &mut Recording) -> Result<Buffer<[f32; 4]>> {
    let (rows, kernel) = (&counting.level.rows, counting.specialize(kernel!("layout/start/smooth", "lib/hash")));
    let (mut before, mut after) = (context.zeroed(rows.row_count())?, context.zeroed(rows.row_count())?);
    for round in 0..=SMOOTHING_ROUNDS {
        work.push(for_each(context, kernel.clone(), rows.row_count(), |binder| {
            (rows.bind_arcs(counting.bind(binder), &rows.windows()[0]).bind("before", &before).bind("after", &after))
                .param("first", round == 0)
                .param("seed", counting.model.settings.short_seed())
        })?);
        std::mem::swap(&mut before, &mut after);
    }
    Ok(before)
}

/// Numbers the trees that the choices make, in the order of their first nodes.
fn number_clusters(
    context: &Context,
    choices: &Buffer<u32>,
    lone: Option<u32>,
    numbered: &Buffer<u32>,
) -> Result<Recording> {
    let count = choices.len();
    let (roots, numbers) = (context.zeroed(count)?, context.zeroed(count)?);
    let mut work = sequence(context, &roots)?;
    let join = kernel!("layout/start/join", "lib/union_find", "lib/loops").writes_control();
    work.push(for_each(context, join, count, |binder| {
        binder.bind("choices", choices).bind("parents", &roots).param("lone_partner", lone.unwrap_or(u32::MAX))
    })?);
    work.push(flatten(context, &roots)?);
    work.push(for_each(context, kernel!("layout/start/mark_roots"), count, |binder| {
        binder.bind("roots", &roots).bind("marks", &numbers)
    })?);
    work.append(&exclusive_scan(context, &numbers)?);
    work.push(gather(context, &numbers, &roots, numbered)?);
    Ok(work)
}
