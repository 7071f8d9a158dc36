//! The Friedkin-Johnsen model: each node's opinion settles at the weighted mean of its own conviction and the opinions
//! of the nodes that point at it.

use bevy_ecs::component::Component;
use springfield::gpu::{Buffer, Kernel};
use springfield::ops::{Reduction, Snippet, Spmv, reduce, segmented_reduce};
use springfield::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback, Steps};
use springfield::{Error, Result, View};

/// The options are the component that makes an entity such a job.
#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Opinions {
    /// What a node's own conviction weighs beside its edges.
    pub stubbornness: f32,
}

impl Algorithm for Opinions {
    const NAME: &'static str = "opinions";
    const INPUTS: &'static [&'static str] = &["convictions"];
    type State = Buffer<f32>;
    type Output = Array;

    fn validate(&self) -> Result<()> {
        if self.stubbornness > 0.0 { Ok(()) } else { Err(Error::invalid("stubbornness", "it must be above 0")) }
    }

    fn views(&self) -> Vec<View> {
        vec![View::Reverse]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<f32>>> {
        let rows = planner.view(View::Reverse)?;
        let nodes = rows.row_count();
        let input = planner.input("convictions").ok_or_else(|| Error::invalid("convictions", "they are missing"))?;
        let vector = || planner.zeroed::<f32>(nodes);
        let (opinions, neighbor_sums, strengths, changes) = (vector()?, vector()?, vector()?, vector()?);
        let largest_change = planner.zeroed(1)?;

        let update = (planner.dispatch(&Kernel::new("update", include_str!("update.wgsl"))))
            .bind("convictions", input.require_vector("convictions", nodes)?)
            .bind("neighbor_sums", &neighbor_sums)
            .bind("strengths", &strengths)
            .bind("opinions", &opinions)
            .bind("changes", &changes)
            .param("count", nodes as u32)
            .param("stubbornness", self.stubbornness);
        let check = planner.dispatch(&Kernel::new("check_change", include_str!("check_change.wgsl")).writes_control());

        // The operators see to degree tiers and arc windows, and the schedule to batching, progress and readback.
        Ok(Plan::new(opinions.clone())
            .setup(segmented_reduce(planner, rows, Reduction::Sum, &Snippet::new("v = weight;")?, &strengths)?)
            .step(Spmv::new(rows).record(planner, &opinions, &neighbor_sums)?)
            .step(update.threads(nodes)?)
            .step(reduce(planner, Reduction::Max, &changes, &largest_change)?)
            .step(check.bind("largest_change", &largest_change).groups(1)?)
            .steps(Steps::AtMost(10_000))
            .read(&opinions)
            .provide(DeviceArray::new(opinions, 1)?))
    }

    fn output(&self, opinions: &Buffer<f32>, readback: &Readback) -> Result<Array> {
        readback.get(opinions).map(Array::vector)
    }

    fn host_array(opinions: &Array) -> Option<Array> {
        Some(opinions.clone())
    }
}
