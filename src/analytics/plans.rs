//! Phases that several measures have.

use bytemuck::Pod;

use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Contraction, Merge, STEPS_PER_BATCH, SparseRows};
use crate::schedule::{Plan, Planner, Steps};
use crate::{Result, View};

/// Repeats a brief `step` until it stops itself. How many steps a search takes means nothing to a user, so another
/// phase always follows: reports describe the last.
pub(super) fn repeat<S: Send + Sync + 'static>(step: Recording) -> Plan<S> {
    Plan::intermediate().step(step).steps(Steps::AtMost(u32::MAX)).largest_batch(STEPS_PER_BATCH)
}

/// A last phase whose state is the one buffer that it reads back.
pub(super) fn read_back<T: Pod + Send + Sync>(buffer: &Buffer<T>) -> Plan<Buffer<T>> {
    Plan::new(buffer.clone()).read(buffer)
}

/// Makes the simple graph of each of `views`, with no loops and parallel edges as one, and goes on with `next`. If
/// `weighted`, an arc has the least weight of those that it stands for. The rows have no degree tiers.
pub(super) fn with_simple_rows<S: Send + Sync + 'static>(
    planner: &Planner,
    views: &[View],
    weighted: bool,
    next: impl Fn(&Planner, &[SparseRows]) -> Result<Plan<S>> + Send + Sync + 'static,
) -> Result<Plan<S>> {
    let (mut plan, mut contractions) = (Plan::intermediate(), Vec::new());
    for &view in views {
        let (rows, merge) = (planner.view(view)?, weighted.then_some(Merge::Min));
        let (contraction, work) =
            Contraction::within_rows(planner, rows, merge, kernel!("analytics/simplify"), |it| it)?;
        plan = plan.step(work).read(&contraction.offsets);
        contractions.push(contraction);
    }
    Ok(plan.then(move |readback, planner| {
        let rows = contractions.iter().map(|it| it.rows_to_sweep(readback.get(&it.offsets)?));
        next(planner, &rows.collect::<Result<Vec<_>>>()?)
    }))
}
