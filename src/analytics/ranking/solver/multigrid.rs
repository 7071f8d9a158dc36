//! A preconditioner for a matrix that is a random walk, such as that of a directed graph of nearest neighbours.
//!
//! The leading eigenvector then spreads over the whole graph, and steps along single edges take too long to cross it.
//! One V-cycle over smaller and smaller copies of the walk crosses it at once.

use super::coarsen::Walk;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::{ArcWindow, SparseRows, Spmv, for_each};
use crate::{Graph, Result};

/// The products with the whole matrix in one cycle.
pub(super) const CYCLE_PRODUCTS: u32 = 7;

pub(super) struct Multigrid {
    levels: Vec<Level>,
}

/// A smaller copy, and how it relates to the one before.
struct Level {
    rows: SparseRows,
    starts: Buffer<u32>,
    members: Buffer<u32>,
    group_of: Buffer<u32>,
    /// What each finer node gets of its group's value.
    portions: Buffer<f32>,
    vectors: [Buffer<f32>; 3],
}

/// Records `to = rhs + N from`, given `from` and `to`.
pub(super) type Smooth<'a> = &'a dyn Fn(&Buffer<f32>, &Buffer<f32>) -> Result<Recording>;

impl Multigrid {
    /// For the adjacency matrix over `shift`, near whose leading eigenvector `shape` is. `nodes` has the node in each
    /// slot of the device's vectors.
    pub(super) fn new(context: &Context, graph: &Graph, shift: f64, shape: &[f64], nodes: &[u32]) -> Result<Self> {
        let (mut walk, mut nodes, mut levels) = (Walk::of(graph, shift, shape)?, nodes.to_vec(), Vec::new());
        loop {
            let groups = walk.groups();
            if 10 * groups.count() > 9 * nodes.len() {
                return Ok(Self { levels });
            }
            let (coarse, mut slots) = (walk.between(&groups), vec![0; nodes.len()]);
            (0..).zip(&nodes).for_each(|(slot, &node)| slots[node as usize] = slot);
            let members: Vec<u32> = groups.members.iter().map(|&node| slots[node as usize]).collect();
            let group_of: Vec<_> = nodes.iter().map(|&node| groups.group_of[node as usize]).collect();
            let portion =
                |(&node, &group): (&u32, &u32)| (walk.shape[node as usize] / coarse.shape[group as usize]) as f32;
            let vector = || context.zeroed(groups.count());
            levels.push(Level {
                rows: upload(context, &coarse)?,
                starts: context.upload(&groups.starts)?,
                members: context.upload(&members)?,
                portions: context.upload(&nodes.iter().zip(&group_of).map(portion).collect::<Vec<_>>())?,
                group_of: context.upload(&group_of)?,
                vectors: [vector()?, vector()?, vector()?],
            });
            (walk, nodes) = (coarse, (0..groups.count() as u32).collect());
        }
    }

    /// The work that leaves an approximation of `(I - N)⁻¹ rhs` in `result`.
    pub(super) fn cycle(&self, context: &Context, vectors: [&Buffer<f32>; 3], smooth: Smooth) -> Result<Recording> {
        cycle(context, &self.levels, vectors, smooth)
    }
}

fn cycle(
    context: &Context,
    coarser: &[Level],
    [rhs, spare, result]: [&Buffer<f32>; 3],
    smooth: Smooth,
) -> Result<Recording> {
    let (mut work, forth, back) = (smooth(rhs, spare)?, smooth(spare, result)?, smooth(result, spare)?);
    let three_steps = [&forth, &back, &forth];
    three_steps.iter().for_each(|step| work.append(step));
    if let Some((level, rest)) = coarser.split_first() {
        let [coarse_rhs, _, correction] = &level.vectors;
        work.push(for_each(context, kernel!("analytics/ranking/solver/restrict"), coarse_rhs.len(), |binder| {
            (binder.bind("starts", &level.starts).bind("members", &level.members))
                .bind("before", spare)
                .bind("after", result)
                .bind("sums", coarse_rhs)
        })?);
        let product = Spmv::new(&level.rows).beta(1.0).personalization(coarse_rhs);
        work.append(&cycle(context, rest, level.vectors.each_ref(), &|from, to| product.record(context, from, to))?);
        work.push(for_each(context, kernel!("analytics/ranking/solver/prolong"), spare.len(), |binder| {
            (binder.bind("group_of", &level.group_of).bind("portions", &level.portions))
                .bind("correction", correction)
                .bind("values", spare)
        })?);
    }
    three_steps.iter().for_each(|step| work.append(step));
    Ok(work)
}

fn upload(context: &Context, walk: &Walk) -> Result<SparseRows> {
    let window = |arcs: std::ops::Range<usize>| {
        let weights: Vec<_> = walk.weights[arcs.clone()].iter().map(|&weight| weight as f32).collect();
        let (first, neighbors) = (arcs.start, context.upload(&walk.sources[arcs])?);
        Ok(ArcWindow { first, neighbors, weights: Some(context.upload(&weights)?) })
    };
    let windows = ArcWindow::ranges(context.gpu(), walk.sources.len()).map(window).collect::<Result<_>>()?;
    Ok(SparseRows::new(walk.offsets.clone(), context.upload(&walk.offsets)?, windows))
}
