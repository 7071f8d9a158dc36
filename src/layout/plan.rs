//! Which phase a layout job begins with.

use std::sync::Arc;

use super::job::{LayoutJob, LayoutPlan};
use super::models::{Model, Repulsion, Start};
use super::stages::exact;
use super::start::{self, InitialPositions, by_lengths, multilevel, pivot_mds};
use crate::Result;
use crate::schedule::{Plan, Planner};

pub(super) fn first_phase(planner: &Planner, model: Model) -> Result<Plan<LayoutPlan>> {
    let graph = planner.graph()?;
    if model.settings.repulsion == Repulsion::Exact {
        exact::check_size(planner.gpu(), graph.node_count())?;
    }
    let side = model.balanced_side();
    let initial = start::choose(planner, &model, side)?;
    let job = Arc::new(LayoutJob::new(planner, model, side)?);
    if job.packs && !matches!(initial, InitialPositions::Computed(_)) {
        job.finest.find_components(graph, &job.model);
    }
    let iterate_from =
        |positions: &[f32], start, warm| job.last_phase(planner, job.finest.write(planner, positions)?, start, warm);
    match initial {
        InitialPositions::Computed(method) => compute_start(planner, &job, method),
        InitialPositions::Random(mut positions) => {
            job.finest.spread(&mut positions, &job.model);
            iterate_from(&positions, "random", false)
        }
        InitialPositions::Given(positions) => iterate_from(&positions, "given", false),
        InitialPositions::Resumed(positions) => iterate_from(&positions, "checkpoint", true),
    }
}

fn compute_start(planner: &Planner, job: &Arc<LayoutJob>, method: Start) -> Result<Plan<LayoutPlan>> {
    // Coarsening sorts all arcs at once.
    let can_coarsen = job.finest.rows.windows().len() == 1;
    match (method, job.model.springs_to_scale()) {
        (Start::PivotMds, _) => pivot_mds::begin(planner, job, false),
        (_, Some((springs, unit))) => by_lengths::begin(planner, job, springs, unit),
        (Start::Auto, _) if !can_coarsen => pivot_mds::begin(planner, job, true),
        _ => multilevel::begin(planner, job),
    }
}
