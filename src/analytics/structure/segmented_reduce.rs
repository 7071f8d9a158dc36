//! A value for each node from the user's WGSL for one arc: the segmented reduction as a job.

use crate::analytics::plans::read_back;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::Buffer;
use crate::ops::{Reduction, Snippet, copy, scaled_reduce};
use crate::options::options;
use crate::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback};
use crate::{Result, View};

options! {
    /// For each node, the sum, least or greatest of a value that a [`Snippet`] gives each of its arcs.
    ///
    /// With the input `accumulate`, a vector, each node's result is combined with its value there. With `factors`, each
    /// arc's value is multiplied by that of its far end, which by default gives the adjacency matrix times that vector.
    ///
    /// ```
    /// use springfield::ops::Reduction;
    /// use springfield::prelude::*;
    ///
    /// let graph = Graph::directed(2, [(0, 1), (0, 1), (1, 0)])?.with_weights(vec![2.0, 3.0, 1.0])?;
    /// let job = SegmentedReduce::default().snippet("v = weight * weight;").reduction(Reduction::Max);
    /// assert_eq!(Engine::new().run(&graph, job)?.values(), [9.0, 1.0]);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[derive(bevy_ecs::component::Component)]
    pub struct SegmentedReduce {
        /// WGSL that assigns `v` from `row`, `nbr`, `arc` and `weight`.
        snippet: String = "v = weight;".to_owned(),
        /// How a node's values are combined: sum, min or max.
        reduction: Reduction = Reduction::Sum,
        /// Which of a node's edges count: forward, reverse or symmetric.
        view: View = View::Forward,
    }
}

impl Describe for SegmentedReduce {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|values, _| Values::of_array(values))
    }
}

impl Algorithm for SegmentedReduce {
    const NAME: &'static str = "segmented-reduce";
    const INPUTS: &'static [&'static str] = &["accumulate", "factors"];
    type State = Buffer<f32>;
    type Output = Array;

    fn validate(&self) -> Result<()> {
        Snippet::<f32>::new(&self.snippet).map(drop)
    }

    fn views(&self) -> Vec<View> {
        vec![self.view]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<f32>>> {
        let (rows, snippet) = (planner.view(self.view)?, Snippet::new(&self.snippet)?);
        let results = planner.zeroed(rows.row_count())?;
        let plan = read_back(&results)
            .provide(DeviceArray::new(results.clone(), 1)?)
            .note("rows by tier", rows.describe_tiers())
            .note("arc windows", rows.windows().len());
        let vector = |name| planner.input(name).map(|input| input.require_vector(name, rows.row_count())).transpose();
        let (earlier, factors) = (vector("accumulate")?, vector("factors")?);
        let step = scaled_reduce(planner, rows, self.reduction, &snippet, factors, earlier.is_some(), &results)?;
        Ok(match earlier {
            Some(earlier) => plan.setup(copy(planner, earlier, &results)?).step(step),
            None => plan.step(step),
        })
    }

    fn output(&self, results: &Buffer<f32>, readback: &Readback) -> Result<Array> {
        readback.get(results).map(Array::vector)
    }

    fn host_array(results: &Array) -> Option<Array> {
        Some(results.clone())
    }
}
