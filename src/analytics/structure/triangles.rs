//! Triangles and clustering. Each edge is turned towards its end of higher degree, so that even a hub has a short row,
//! and a triangle is a node that is in the rows of both ends of an edge.

use rayon::prelude::*;

use crate::analytics::phase::{Phase, Phased, phases};
use crate::analytics::scores::Scores;
use crate::gpu::{Buffer, Recording, kernel};
use crate::ops::{Contraction, Merge, SparseRows, Sweep, for_each};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Planner, Steps};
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

impl Algorithm for Triangles {
    const NAME: &'static str = "triangles";
    phases!(TriangleCounts);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<TriangleCounts> {
        with_oriented_rows(planner, Self::NAME, false, |planner, rows| {
            let Count { tallies, step, steps } = Count::new(planner, rows, None)?;
            let plan = Phase::of(&tallies, |triangles| {
                Ok(TriangleCounts { total: triangles.par_iter().sum::<u64>() / 3, triangles })
            });
            Ok(plan.step(step).steps(steps))
        })
    }
}

impl Algorithm for Clustering {
    const NAME: &'static str = "clustering";
    phases!(Scores);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Scores> {
        let directed = planner.graph()?.is_directed();
        with_oriented_rows(planner, Self::NAME, directed, move |planner, rows| {
            let (degrees, scores) = (planner.zeroed(rows.row_count())?, planner.zeroed(rows.row_count())?);
            let Count { tallies, step, steps } = Count::new(planner, rows, Some(&degrees))?;
            let divide = for_each(planner, kernel!("analytics/structure/clustering"), rows.row_count(), |binder| {
                (binder.bind("offsets", rows.offsets()).bind("degrees", &degrees).bind("tallies", &tallies))
                    .bind("scores", &scores)
                    .param("arcs_per_gain", if directed { 1f32 } else { 2.0 })
                    .even_when_done()
            })?;
            Ok(Scores::plan(&scores)?.step(step).steps(steps).publish(divide))
        })
    }

    fn host_array(output: &Scores) -> Option<Array> {
        Some(output.scores.clone())
    }
}

/// A phase that orients the simple graph, and goes on with `next`. If `directed`, weights tell how each edge points.
fn with_oriented_rows<O: 'static>(
    planner: &Planner,
    measure: &str,
    directed: bool,
    next: impl Fn(&Planner, &SparseRows) -> Phased<O> + Send + Sync + 'static,
) -> Phased<O> {
    let rows = planner.view(View::Symmetric)?;
    rows.whole(measure)?;
    let (merge, orient) = (directed.then_some(Merge::Or), kernel!("analytics/structure/orient"));
    let (made, work) = Contraction::record(planner, rows, merge, orient, |binder| {
        binder.bind_some("out_degrees", rows.out_degrees())
    })?;
    let offsets = made.offsets.clone();
    let plan = Phase::then(move |readback, planner| next(planner, &made.rows_to_sweep(readback.get(&made.offsets)?)?));
    Ok(plan.step(work).read(&offsets))
}

struct Count {
    tallies: Buffer<u64>,
    step: Recording,
    steps: Steps,
}

impl Count {
    fn new(planner: &Planner, rows: &SparseRows, degrees: Option<&Buffer<u32>>) -> Result<Self> {
        let work: u64 = rows.host_offsets().par_windows(2).map(|row| 2 * u64::from(row[1] - row[0]).pow(2)).sum();
        let (steps, tallies) = (work.div_ceil(WORK_PER_STEP).max(1) as u32, planner.zeroed(rows.row_count())?);
        let kernel = kernel!("analytics/structure/triangles").constant("COUNTS_NEIGHBORS", degrees.is_some());
        let step = Sweep::new(planner, rows)?.record(kernel, |binder| {
            binder.bind("tallies", &tallies).bind_some("degrees", degrees).param("steps", steps)
        })?;
        Ok(Self { tallies, step, steps: Steps::Exactly(steps) })
    }
}
