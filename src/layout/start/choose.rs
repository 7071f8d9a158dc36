//! Which start a job's options, inputs and earlier layout call for, and so which phase it begins with.

use std::any::Any;
use std::sync::Arc;

use super::given::{Placer, make_room};
use super::handover::Earlier;
use super::resume::Change;
use super::{by_lengths, multilevel, pivot_mds, search};
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::layout::models::{Edges, Model, Repulsion, Start};
use crate::layout::stages::exact;
use crate::schedule::{Input, Plan, Planner};
use crate::{Error, Result};

/// `resolve` makes the model of the `options`.
pub(in crate::layout) fn first_phase(
    planner: &Planner,
    options: Arc<dyn Any + Send + Sync>,
    resolve: impl Fn(&Planner) -> Result<Model>,
) -> Result<Plan<LayoutPlan>> {
    let (graph, given, mut model) = (planner.graph()?, planner.input("start"), resolve(planner)?);
    if model.settings.repulsion == Repulsion::Exact {
        exact::check_size(planner.gpu(), graph.node_count())?;
    }
    // Other start positions, another seed or another kind of start all ask for another layout.
    let earlier = if given.is_some_and(Input::is_new) { None } else { Earlier::find(planner)? };
    if let Some(earlier) = &earlier
        && (earlier.origin.seed, earlier.origin.start) == (model.settings.seed, model.settings.start)
        && let Some(change) = Change::between(&earlier.graph, graph, earlier.growth)
    {
        return earlier.resume(planner, &LayoutJob::new(planner, model, options)?, &change);
    }
    // A start needs the strengths on the host.
    if let Edges::Inherited(_) = model.edges {
        model = resolve(&planner.without_predecessor())?;
    }
    let mut job = LayoutJob::new(planner, model, options)?;
    job.last_places = earlier.map(|earlier| earlier.into_last_places(job.origin));
    let job = &Arc::new(job);
    let (model, mut placer) = (&job.model, Placer::new(graph, &job.model, job.origin.side));
    match (given, model.settings.start) {
        (Some(input), Start::Auto | Start::Given) => {
            let mut positions = placer.take(input)?;
            if let Some((springs, unit)) = model.springs_to_scale() {
                make_room(&mut positions, model.dim(), springs, unit);
            }
            iterate_from(planner, job, positions, StartedFrom::Given)
        }
        (Some(_), start) => {
            Err(Error::invalid("start", format!("it is {start:?}, but the job was given start positions too")))
        }
        (None, Start::Given) if !planner.is_warming_up() => Err(Error::invalid(
            "start",
            "it is Given, but there are no start positions; give them as the input \"start\"",
        )),
        (None, Start::Auto | Start::Multilevel | Start::PivotMds) if graph.node_count() > 1 => compute(planner, job),
        _ => iterate_from(planner, job, placer.at_random(), StartedFrom::Random),
    }
}

/// `positions` are in node order, packed.
fn iterate_from(
    planner: &Planner,
    job: &Arc<LayoutJob>,
    mut positions: Vec<f32>,
    start: StartedFrom,
) -> Result<Plan<LayoutPlan>> {
    if job.packs || search::is_due(job) {
        job.finest.find_components(planner.graph()?, &job.model);
    }
    if start == StartedFrom::Random && job.packs {
        job.finest.spread(&mut positions, &job.model);
    }
    let placing = job.finest.write(planner, &positions)?;
    if !search::is_due(job) {
        return job.last_phase(planner, placing, start);
    }
    // The nodes are drawn where they start while the search runs.
    let early = placing.clone();
    Ok(search::find_hops(planner, job, move |planner, job| job.last_phase(planner, placing.clone(), start))?
        .setup(early))
}

fn compute(planner: &Planner, job: &Arc<LayoutJob>) -> Result<Plan<LayoutPlan>> {
    // Coarsening sorts all arcs at once.
    let can_coarsen = job.finest.rows.windows().len() == 1;
    match (job.model.settings.start, job.model.springs_to_scale()) {
        (Start::PivotMds, _) => pivot_mds::begin(planner, job, false),
        (_, Some((springs, unit))) => by_lengths::begin(planner, job, springs, unit),
        (Start::Auto, _) if !can_coarsen => pivot_mds::begin(planner, job, true),
        _ => multilevel::begin(planner, job),
    }
}
