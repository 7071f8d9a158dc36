//! The triangles at each node of the simple graph, and the clustering coefficient that follows from them.
//!
//! Each edge is turned towards its end of higher degree, so that even a hub has a short row. A triangle is then a node
//! that is in the rows of both ends of an edge.

use rayon::prelude::*;

use crate::analytics::plans::read_back;
use crate::analytics::scores::Scores;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Contraction, Merge, SparseRows, Sweep, for_each};
use crate::options::options;
use crate::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback, Steps};
use crate::{Result, View};

/// About the number of comparisons in one step, so that a dense graph shows progress and can be cancelled.
const WORK_PER_STEP: u64 = 1 << 30;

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
        with_oriented_rows(planner, Self::NAME, directed, move |planner, rows| {
            let (degrees, scores) = (planner.zeroed(rows.row_count())?, planner.zeroed(rows.row_count())?);
            let Count { tallies, step, steps } = Count::new(planner, rows, Some(&degrees), false)?;
            let divide = for_each(planner, kernel!("analytics/structure/clustering"), rows.row_count(), |binder| {
                (binder.bind("offsets", rows.offsets()).bind("degrees", &degrees).bind("tallies", &tallies))
                    .bind("scores", &scores)
                    .param("arcs_per_gain", if directed { 1f32 } else { 2.0 })
                    .even_when_done()
            })?;
            Ok(read_back(&scores).step(step).steps(steps).publish(divide).provide(DeviceArray::new(scores, 1)?))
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
    with_oriented_rows(planner, Triangles::NAME, onward, move |planner, rows| {
        let Count { tallies, step, steps } = Count::new(planner, rows, None, onward)?;
        Ok(read_back(&tallies).step(step).steps(steps))
    })
}

/// A phase that orients the simple graph, and goes on with `next`. If `directed`, weights tell how each edge points.
fn with_oriented_rows<S: Send + Sync + 'static>(
    planner: &Planner,
    measure: &str,
    directed: bool,
    next: impl Fn(&Planner, &SparseRows) -> Result<Plan<S>> + Send + Sync + 'static,
) -> Result<Plan<S>> {
    let rows = planner.view(View::Symmetric)?;
    rows.whole(measure)?;
    let (merge, orient) = (directed.then_some(Merge::Or), kernel!("analytics/structure/orient"));
    let (oriented, work) = Contraction::record(planner, rows, merge, orient, |binder| {
        binder.bind_some("out_degrees", rows.out_degrees())
    })?;
    let plan = Plan::intermediate().step(work).read(&oriented.offsets);
    Ok(plan.then(move |readback, planner| next(planner, &oriented.rows_to_sweep(readback.get(&oriented.offsets)?)?)))
}

struct Count {
    tallies: Buffer<u64>,
    step: Recording,
    steps: Steps,
}

impl Count {
    fn new(planner: &Planner, rows: &SparseRows, degrees: Option<&Buffer<u32>>, onward: bool) -> Result<Self> {
        let work: u64 = rows.host_offsets().par_windows(2).map(|row| 2 * u64::from(row[1] - row[0]).pow(2)).sum();
        let (steps, tallies) = (work.div_ceil(WORK_PER_STEP).max(1) as u32, planner.zeroed(rows.row_count())?);
        let kernel = kernel!("analytics/structure/triangles").constant("COUNTS_NEIGHBORS", degrees.is_some());
        let step = Sweep::new(planner, rows)?.record(kernel.constant("ONWARD", onward), |binder| {
            binder.bind("tallies", &tallies).bind_some("degrees", degrees).param("steps", steps)
        })?;
        Ok(Self { tallies, step, steps: Steps::Exactly(steps) })
    }
}
