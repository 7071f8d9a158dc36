//! The phase that finds the hops from the pivots, ahead of the first that iterates a stress.

use std::sync::Arc;

use crate::Result;
use crate::layout::job::{LayoutJob, LayoutPlan};
use crate::layout::pivots::Pivots;
use crate::ops::{STEPS_PER_BATCH, WAVES_PER_STEP};
use crate::schedule::{Plan, Planner, Steps};

/// Whether the job has that phase still to run.
pub(super) fn is_due(job: &LayoutJob) -> bool {
    job.model.laws.stress.is_some() && job.finest.count() > 0 && job.pivots.get().is_none()
}

/// Runs it, and then the phase that `next` plans. The components must have been looked for.
pub(super) fn find_hops(
    planner: &Planner,
    job: &Arc<LayoutJob>,
    next: impl Fn(&Planner, &Arc<LayoutJob>) -> Result<Plan<LayoutPlan>> + Send + Sync + 'static,
) -> Result<Plan<LayoutPlan>> {
    let level = &job.finest;
    let pivots = Pivots::draw(planner, level.count(), level.components(), job.model.settings.seed)?;
    let (round, shared) = (pivots.round(planner, &level.rows, true)?, job.clone());
    let go_on = move |planner: &Planner| {
        shared.pivots.get_or_init(|| pivots.clone());
        next(planner, &shared)
    };
    if planner.is_warming_up() {
        return go_on(planner);
    }
    let plan = (0..WAVES_PER_STEP).fold(job.start_phase(), |plan, _| plan.step(round.clone()));
    Ok(plan.steps(Steps::AtMost(u32::MAX)).largest_batch(STEPS_PER_BATCH).then_ahead(go_on))
}
