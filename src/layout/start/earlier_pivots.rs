//! The pivots of an earlier layout go on with it, so that an edit does not change the stress on every node. Their hops
//! are those of the old graph until a search, which runs beside the iterations, has renewed them.

use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::graph::IndexMap;
use crate::layout::buffers::LayoutBuffers;
use crate::layout::job::LayoutJob;
use crate::layout::pivots::{MOST_PIVOTS, NO_PIVOT, PivotRecord, Pivots};
use crate::layout::stages::ComponentBuffers;
use crate::ops::{carry_over, copy, fill, for_each, sequence};

/// Without hops to carry over, a search has so many rounds before the first iteration, and those that the last one took.
const EXTRA_ROUNDS: u32 = 24;

pub(super) enum EarlierPivots {
    Running(Pivots),
    Recorded(PivotRecord),
    None,
}

impl EarlierPivots {
    /// Gives `job` its pivots, if it has a stress. The work follows that which sets the state and the `components`.
    pub(super) fn carry(
        &self,
        job: &LayoutJob,
        nodes: &IndexMap,
        buffers: &LayoutBuffers,
        components: Option<&ComponentBuffers>,
    ) -> Result<Recording> {
        if job.model.laws.stress.is_none() {
            return Ok(Recording::default());
        }
        let context = &buffers.context;
        let vacant = Pivots::vacant(context, buffers.count)?;
        let pivots = job.pivots.get_or_init(|| vacant);
        let mut work = self.follow(nodes, buffers, pivots)?;
        let rounds = match self {
            Self::Running(old) if old.octets == pivots.octets => {
                work.append(&carry_over(context, nodes, &old.hops, &pivots.hops, 4 * pivots.octets)?);
                work.append(&carry_over(context, nodes, &old.marks, &pivots.marks, 4)?);
                work.append(&carry_over(context, nodes, &old.incoming, &pivots.incoming, 2)?);
                work.append(&copy(context, &old.search, &pivots.search)?);
                0
            }
            Self::Recorded(record) => record.rounds + EXTRA_ROUNDS,
            _ => EXTRA_ROUNDS,
        };
        work.append(&replace(job, nodes, buffers, components, pivots)?);
        let round = pivots.round(context, &job.finest.rows, false)?;
        (0..rounds).for_each(|_| work.append(&round));
        Ok(work)
    }

    /// The work that gives `pivots` those of the old ones that are still there.
    fn follow(&self, nodes: &IndexMap, buffers: &LayoutBuffers, pivots: &Pivots) -> Result<Recording> {
        let context = &buffers.context;
        let old_pivots = match self {
            Self::Running(old) => old.nodes.clone(),
            Self::Recorded(record) => context.upload(&record.nodes)?,
            Self::None => return Ok(Recording::default()),
        };
        let (indices, old_indices) = (context.zeroed(nodes.old_count())?, context.zeroed(buffers.count)?);
        let mut work = sequence(context, &indices)?;
        work.append(&fill(context, &old_indices, NO_PIVOT)?);
        work.append(&carry_over(context, nodes, &indices, &old_indices, 1)?);
        let follow = (kernel!("layout/start/handover/follow_pivots").constant("NO_PIVOT", NO_PIVOT))
            .constant("PIVOTS", MOST_PIVOTS as u32);
        work.push(for_each(context, follow, buffers.count, |binder| {
            pivots.bind(binder).bind("old_indices", &old_indices).bind("old_pivots", &old_pivots)
        })?);
        Ok(work)
    }
}

fn replace(
    job: &LayoutJob,
    nodes: &IndexMap,
    buffers: &LayoutBuffers,
    components: Option<&ComponentBuffers>,
    pivots: &Pivots,
) -> Result<Recording> {
    let (context, count) = (&buffers.context, buffers.count);
    let replaced = context.zeroed::<u32>(2)?;
    let kernel = (Pivots::searching(buffers.spatial(kernel!("layout/start/handover/replace_pivots", "lib/hash"))))
        .constant("NO_PIVOT", NO_PIVOT)
        .constant("PIVOTS", MOST_PIVOTS as u32)
        .constant("IN_COMPONENTS", components.is_some());
    let binder = components.into_iter().fold(buffers.dispatch(&kernel), |binder, components| components.bind(binder));
    // While every node is a pivot, the new ones get places of their own.
    let gained = count.saturating_sub(nodes.old_count().max(pivots.count));
    let replace = (pivots.bind(binder).bind("replaced", &replaced).param("nodes", count as u32))
        .param("turnover", gained as f32 / count as f32)
        .param("seed", job.model.settings.short_seed());
    let forget = kernel!("layout/start/handover/forget_pivots", "layout/pivots/hops");
    let forget = for_each(context, forget, count, |binder| pivots.bind(binder).bind("replaced", &replaced))?;
    Ok([replace.groups(1)?, forget].into_iter().collect())
}
