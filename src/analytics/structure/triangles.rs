//! The triangles at each node of the simple graph, and the clustering coefficient that follows from them.
//!
//! Each edge is turned towards its end of higher degree, so that even a hub has a short row. A triangle is then a node
//! that is in the rows of both ends of an edge.

use rayon::prelude::*;

use crate::analytics::plans::read_back;
use crate::analytics::scores::Scores;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Contraction, Merge, SparseRows, for_each};
use crate::options::options;
use crate::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback, Steps};
use crate::{Result, View};

/// The arcs that a workgroup holds.
const CHUNK: usize = 512;
/// What looking for one node in a row costs.
const FLOPS_PER_LOOK: u64 = 128;

options! {
    /// The number of triangles at each node, whichever way their edges point.
    #[derive(bevy_ecs::component::Component)]
    pub struct Triangles {}
}

options! {
    /// The local clustering coefficient: the share of the possible edges among a node's neighbours that are there.
    #[derive(bevy_ecs::component::Component)]
    pub struct Clustering {}
}

/// The result of [`Triangles`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriangleCounts {
    /// The number of triangles of which each node is a corner.
    pub triangles: Vec<u64>,
    /// The number of triangles in the graph.
    pub total: u64,
}

impl Describe for Triangles {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|found, _| Values::U64(found.triangles.clone()))
            .remark(|found| format!("{} in all", found.total))
            .ignores_direction()
    }
}

impl Algorithm for Triangles {
    const NAME: &'static str = "triangles";
    type State = Buffer<u64>;
    type Output = TriangleCounts;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u64>>> {
        count_corners(planner, false)
    }

    fn output(&self, tallies: &Buffer<u64>, readback: &Readback) -> Result<TriangleCounts> {
        let triangles = readback.get(tallies)?;
        Ok(TriangleCounts { total: triangles.par_iter().sum::<u64>() / 3, triangles })
    }
}

impl Describe for Clustering {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|found, _| Values::of_array(&found.scores))
    }
}

impl Algorithm for Clustering {
    const NAME: &'static str = "clustering";
    type State = Buffer<f32>;
    type Output = Scores;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<f32>>> {
        let directed = planner.graph()?.is_directed();
        with_oriented_rows(planner, directed, move |planner, rows| {
            let (degrees, scores) = (planner.zeroed(rows.row_count())?, planner.zeroed(rows.row_count())?);
            let count = Count::new(planner, rows, Some(&degrees), false)?;
            let divide = for_each(planner, kernel!("analytics/structure/clustering"), rows.row_count(), |binder| {
                (binder.bind("offsets", rows.offsets()).bind("degrees", &degrees).bind("tallies", &count.tallies))
                    .bind("scores", &scores)
                    .param("arcs_per_gain", if directed { 1f32 } else { 2.0 })
                    .even_when_done()
            })?;
            Ok(count.run_in(read_back(&scores)).publish(divide).provide(DeviceArray::new(scores, 1)?))
        })
    }

    fn output(&self, scores: &Buffer<f32>, readback: &Readback) -> Result<Scores> {
        Scores::read(scores, readback)
    }

    fn host_array(output: &Scores) -> Option<Array> {
        Some(output.scores.clone())
    }
}

/// For each node of a directed graph, the edges among the nodes that it has edges to.
pub(in crate::analytics) fn transitive_triples(planner: &Planner) -> Result<Plan<Buffer<u64>>> {
    count_corners(planner, true)
}

fn count_corners(planner: &Planner, onward: bool) -> Result<Plan<Buffer<u64>>> {
    with_oriented_rows(planner, onward, move |planner, rows| {
        let count = Count::new(planner, rows, None, onward)?;
        Ok(count.run_in(read_back(&count.tallies)))
    })
}

/// A phase that orients the simple graph, and goes on with `next`. If `directed`, weights tell how each edge points.
fn with_oriented_rows<S: Send + Sync + 'static>(
    planner: &Planner,
    directed: bool,
    next: impl Fn(&Planner, &SparseRows) -> Result<Plan<S>> + Send + Sync + 'static,
) -> Result<Plan<S>> {
    let rows = planner.view(View::Symmetric)?;
    let (merge, orient) = (directed.then_some(Merge::Or), kernel!("analytics/structure/orient"));
    let (oriented, work) = Contraction::within_rows(planner, rows, merge, orient, |binder| {
        binder.bind_some("out_degrees", rows.out_degrees())
    })?;
    let plan = Plan::intermediate().step(work).read(&oriented.offsets);
    Ok(plan.then(move |readback, planner| next(planner, &oriented.rows_to_sweep(readback.get(&oriented.offsets)?)?)))
}

struct Count {
    tallies: Buffer<u64>,
    step: Recording,
    steps: u32,
}

impl Count {
    fn new(planner: &Planner, rows: &SparseRows, degrees: Option<&Buffer<u32>>, onward: bool) -> Result<Self> {
        let tallies = planner.zeroed(rows.row_count())?;
        let looks: u64 = rows.host_offsets().par_windows(2).map(|row| u64::from(row[1] - row[0]).pow(2)).sum();
        // A dense graph takes many steps, so that it shows progress and can be cancelled.
        let steps = (FLOPS_PER_LOOK * looks).div_ceil(planner.gpu().flops_per_submit()).max(1) as usize;
        // A thread takes four arcs at a time, of a row of the usual length.
        let team = (looks / rows.arc_count().max(1) as u64 / 4).clamp(1, 32).next_power_of_two();
        let kernel = (kernel!("analytics/structure/triangles", "lib/loops").writes_control())
            .constant("CHUNK", CHUNK as u32)
            .constant("WEIGHTED", rows.is_weighted())
            .constant("COUNTS_NEIGHBORS", degrees.is_some())
            .constant("ONWARD", onward);
        let pairs = rows.windows().iter().flat_map(|own| rows.windows().iter().map(move |far| (own, far)));
        let step = pairs.map(|(own, far)| {
            (rows.bind_arcs(planner.dispatch(&kernel), own).bind("tallies", &tallies).bind_some("degrees", degrees))
                .bind("far_neighbors", far.neighbors())
                .bind_some("far_weights", far.weights())
                .param("far_first", far.arcs().start as u32)
                .param("far_end", far.arcs().end as u32)
                .param("steps", steps as u32)
                .param("team_bits", team.ilog2())
                .groups(own.arcs().len().div_ceil(CHUNK * steps))
        });
        Ok(Self { step: step.collect::<Result<_>>()?, tallies, steps: steps as u32 })
    }

    fn run_in<S: Send + Sync + 'static>(&self, plan: Plan<S>) -> Plan<S> {
        plan.step(self.step.clone()).steps(Steps::Exactly(self.steps))
    }
}
