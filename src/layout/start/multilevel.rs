//! The multilevel start: coarsen until the graph is small, lay that out on the host, then place and relax each finer
//! level in turn.

use std::sync::Arc;

use super::coarsen::Coarsening;
use super::coarsest::{self, Edge};
use super::relax::{self, Pass};
use crate::Result;
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::layout::level::Level;
use crate::ops::RadixSort;
use crate::schedule::{Plan, Planner, Readback, Steps};

/// Coarsening ends when no more nodes than this have an edge.
const COARSEST: usize = 200;

pub(super) fn begin(planner: &Planner, job: &Arc<LayoutJob>) -> Result<Plan<LayoutPlan>> {
    if planner.is_warming_up() {
        return warm_up(planner, job);
    }
    coarsen(planner, job, job.finest.clone(), None)
}

fn coarsen(
    planner: &Planner,
    job: &Arc<LayoutJob>,
    level: Arc<Level>,
    earlier: Option<&Coarsening>,
) -> Result<Plan<LayoutPlan>> {
    if level.linked_count <= COARSEST {
        return lay_out_coarsest(planner, job, level);
    }
    let (coarsening, work) = Coarsening::record(planner, &job.model, level, earlier)?;
    let (reads, shared) = (coarsening.reads(), job.clone());
    let plan = job.start_phase().then(move |readback, planner| {
        coarsen(planner, &shared, Arc::new(coarsening.level(planner, readback, &shared.model)?), Some(&coarsening))
    });
    Ok(reads.iter().fold(plan.step(work), |plan, buffer| plan.read(buffer)))
}

/// Lays out the coarsest level. Its edges have to be read back, unless they are the graph's own.
fn lay_out_coarsest(planner: &Planner, job: &Arc<LayoutJob>, level: Arc<Level>) -> Result<Plan<LayoutPlan>> {
    let refine = |planner: &Planner, job: &Arc<LayoutJob>, level: Arc<Level>, edges: Vec<Edge>| {
        let pass = Pass::first(job, level.clone());
        let (positions, is_connected) = coarsest::lay_out(&pass.model(&job.model), &level.masses, edges);
        // Coarsening keeps the components, so this spares a connected graph the search for them.
        if !is_connected || level.finer_levels().any(|finer| finer.joins_lone_nodes) {
            level.find_components(planner.graph()?, &job.model);
        }
        relax::pass(planner, job, pass, Some(positions), StartedFrom::Multilevel)
    };
    let window = level.rows.windows()[0].clone();
    let Some(counts) = window.weights().filter(|_| level.finer.is_some()).map(|weights| weights.cast::<u32>()) else {
        let graph = planner.graph()?;
        let edges = graph.edges().iter().enumerate().map(|(edge, &ends)| (ends, job.model.strength_of(edge)));
        return refine(planner, job, level, edges.collect());
    };
    let (reads, shared) = ([window.neighbors().clone(), counts], job.clone());
    let buffers = reads.clone();
    let next = move |readback: &Readback, planner: &Planner| {
        let (neighbors, counts) = (readback.get(&buffers[0])?, readback.get(&buffers[1])?);
        let rows = (0..).zip(level.rows.host_offsets().windows(2));
        let arcs = rows.flat_map(|(node, row)| (row[0] as usize..row[1] as usize).map(move |arc| (node, arc)));
        let edges = arcs.map(|(node, arc)| ([node, neighbors[arc]], counts[arc] as f32)).collect();
        refine(planner, &shared, level.clone(), edges)
    };
    Ok(job.start_phase().then(next).steps(Steps::Exactly(0)).read(&reads[0]).read(&reads[1]))
}

/// Plans a phase of each kind, with the stand-in graph in the place of a coarse level.
fn warm_up(planner: &Planner, job: &Arc<LayoutJob>) -> Result<Plan<LayoutPlan>> {
    let finest = &job.finest;
    RadixSort::warm_up(planner)?;
    let (coarsening, _) = Coarsening::record(planner, &job.model, finest.clone(), None)?;
    let coarse = Arc::new(coarsening.stand_in(planner, &job.model)?);
    Coarsening::record(planner, &job.model, coarse.clone(), None)?;
    relax::warm_up(planner, job, Pass::first(job, coarse))
}
