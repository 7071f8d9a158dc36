//! The simple graph of a view: no loops, and parallel edges as one.

use super::phase::{Phase, Phased};
use crate::View;
use crate::gpu::kernel;
use crate::ops::{Contraction, Merge, SparseRows};
use crate::schedule::Planner;

/// A phase that makes simple rows of each of `views`, and goes on with `next`. If `weighted`, an arc has the least
/// weight of those that it stands for.
pub(super) fn with_simple_rows<O: 'static>(
    planner: &Planner,
    measure: &str,
    views: &[View],
    weighted: bool,
    next: impl Fn(&Planner, &[SparseRows]) -> Phased<O> + Send + Sync + 'static,
) -> Phased<O> {
    let simplify = |&view: &View| {
        let rows = planner.view(view)?;
        rows.whole(measure)?;
        Contraction::record(planner, rows, weighted.then_some(Merge::Min), kernel!("analytics/simplify"), |binder| {
            binder
        })
    };
    let (made, work): (Vec<_>, Vec<_>) = views.iter().map(simplify).collect::<crate::Result<_>>()?;
    let offsets: Vec<_> = made.iter().map(|made| made.offsets.clone()).collect();
    let plan = Phase::then(move |readback, planner| {
        let rows = made.iter().map(|made| made.rows(planner, readback.get(&made.offsets)?));
        next(planner, &rows.collect::<crate::Result<Vec<_>>>()?)
    });
    Ok(work.into_iter().zip(&offsets).fold(plan, |plan, (work, offsets)| plan.step(work).read(offsets)))
}
