//! One step of coarsening. Every node joins its most attractive neighbour, so the nodes that have edges at least halve,
//! and a star becomes one node where a matching would take a level for each leaf.

use std::sync::Arc;

use rayon::prelude::*;

use crate::Result;
use crate::analytics::components::flatten;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::graph::Parts;
use crate::layout::level::Level;
use crate::layout::model::{Model, Weighting};
use crate::ops::{Contraction, Merge, SparseRows, Sweep, exclusive_scan, fill, for_each, gather, sequence};
use crate::schedule::Readback;

/// A coarser level that is being made. Its weights are whole numbers of [`Model::quantum`], so their sums are exact.
pub(super) struct Coarsening {
    finer: Arc<Level>,
    parents: Buffer<u32>,
    contraction: Contraction,
}

impl Coarsening {
    pub(super) fn record(context: &Context, model: &Model, finer: Arc<Level>) -> Result<(Self, Recording)> {
        finer.rows.whole("the multilevel start")?;
        let counting = Counting { model, level: &finer };
        let parents = context.zeroed(finer.count())?;
        let (choices, mut work) = choose_partners(context, &counting)?;
        work.append(&number_clusters(context, &choices, &parents)?);
        let map = counting.specialize(kernel!("layout/start/coarse_arcs"));
        let (contraction, contract) = Contraction::record(context, &finer.rows, Some(Merge::Sum), map, |binder| {
            counting.bind(binder).bind("parents", &parents)
        })?;
        work.append(&contract);
        Ok((Self { finer, parents, contraction }, work))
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
        let mut masses = vec![0.0; count];
        parents.iter().zip(&*self.finer.masses).for_each(|(&parent, mass)| masses[parent as usize] += mass);
        let parts = self.finer.parts.as_deref().map(|Parts { labels: finer, sizes }| {
            let mut labels = vec![0; count];
            parents.iter().zip(finer).for_each(|(&parent, &label)| labels[parent as usize] = label);
            Arc::new(Parts { labels, sizes: sizes.clone() })
        });
        let rows = self.contraction.rows(context, offsets)?;
        Ok(self.above(rows, Arc::new(masses), parts, context.zeroed(count * model.dim())?))
    }

    /// A level of the finer one's shape, which needs the same kernels as a real one and never runs.
    pub(super) fn stand_in(&self, context: &Context) -> Result<Level> {
        let finer = &self.finer;
        let rows = self.contraction.rows(context, finer.rows.host_offsets().to_vec())?;
        Ok(self.above(rows, finer.masses.clone(), finer.parts.clone(), context.zeroed(finer.positions.len())?))
    }

    fn above(
        &self,
        rows: SparseRows,
        masses: Arc<Vec<f32>>,
        parts: Option<Arc<Parts>>,
        positions: Buffer<f32>,
    ) -> Level {
        let finer = Some((self.finer.clone(), self.parents.clone()));
        Level { rows, out_degrees: None, masses, parts, positions, finer }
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
        (kernel.with(shader!("layout/start/count")).with(shader!("layout/lib/strength")))
            .constant("COUNTED", is_coarse)
            .constant("WEIGHS", !is_coarse && self.model.weighting.is_some())
    }

    fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        self.model.weighting.unwrap_or(Weighting::PLAIN).bind(binder).param("quantum", self.model.quantum())
    }
}

/// Each node's partner, or `u32::MAX` if it has no edge.
fn choose_partners(context: &Context, counting: &Counting) -> Result<(Buffer<u32>, Recording)> {
    let Counting { model, level } = counting;
    let (best, choices) = (context.zeroed::<u32>(level.count())?, context.zeroed(level.count())?);
    let (masses, sweep) = (context.upload(&level.masses)?, Sweep::new(context, &level.rows)?);
    let mut work = fill(context, &choices, u32::MAX)?;
    for picks in [false, true] {
        work.append(&sweep.record(counting.specialize(kernel!("layout/start/choose", "lib/hash")), |binder| {
            (counting.bind(binder).bind("masses", &masses).bind("best", &best).bind("choices", &choices))
                .param("picks", picks)
                .param("seed", model.settings.short_seed() ^ level.count() as u32)
        })?);
    }
    Ok((choices, work))
}

/// Numbers the trees that the choices make, in the order of their first nodes.
fn number_clusters(context: &Context, choices: &Buffer<u32>, numbered: &Buffer<u32>) -> Result<Recording> {
    let count = choices.len();
    let (roots, numbers) = (context.zeroed(count)?, context.zeroed(count)?);
    let mut work = sequence(context, &roots)?;
    let join = kernel!("layout/start/join", "lib/union_find", "lib/loops").writes_control();
    work.push(for_each(context, join, count, |binder| binder.bind("choices", choices).bind("parents", &roots))?);
    work.push(flatten(context, &roots)?);
    work.push(for_each(context, kernel!("layout/start/mark_roots"), count, |binder| {
        binder.bind("roots", &roots).bind("marks", &numbers)
    })?);
    work.append(&exclusive_scan(context, &numbers)?);
    work.push(gather(context, &numbers, &roots, numbered)?);
    Ok(work)
}
