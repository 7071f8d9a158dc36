//! A layout's quality as a job.

use super::component::{PlacedComponent, Sums};
use super::device_search::DeviceSearch;
use super::figures::{LocalFigures, Quality};
use super::host_search;
use crate::describe::{Describe, JobKind};
use crate::ops::STEPS_PER_BATCH;
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback, Steps};
use crate::{Error, Result, View};

/// A wave of a search takes some microseconds however thin it is, so the host is faster with fewer nodes to a level.
const FEWEST_PER_LEVEL: usize = 32;

options! {
    /// Gives the [`Quality`] of the input `positions`, which is an array or a layout.
    ///
    /// ```
    /// use springfield::layout::MeasureQuality;
    /// use springfield::prelude::*;
    ///
    /// let (mut engine, path) = (Engine::new(), Graph::undirected(3, [(0, 1), (1, 2)])?);
    /// let on_a_line = Array::matrix(vec![0.0, 0.0, 1.0, 0.0, 2.0, 0.0], 2)?;
    /// let quality = engine.run_with(&path, MeasureQuality::default(), [("positions", on_a_line)])?;
    /// assert_eq!(quality.neighborhood, 1.0);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[derive(bevy_ecs::component::Component)]
    pub struct MeasureQuality {
        /// Whether the searches run on the GPU. By default they do wherever that is faster.
        on_device: bool,
    }
}

/// The [`State`](Algorithm::State) of a [`MeasureQuality`].
pub struct QualityPlan {
    local: LocalFigures,
    searches: Searches,
}

enum Searches {
    Done(Sums),
    OnDevice(DeviceSearch),
}

impl MeasureQuality {
    /// The host measures a graph of fewer nodes in the time that it takes to compile a kernel.
    pub(crate) const FEWEST_FOR_DEVICE: usize = 10_000;
}

impl Describe for MeasureQuality {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        let kind = (kind.figure("neighborhood", |quality| Some(quality.neighborhood)))
            .figure("stress", |quality| Some(quality.stress))
            .figure("edge_length", |quality| Some(quality.edge_length));
        kind.needs_graph().ignores_direction().remark(|Quality { neighborhood, stress, edge_length, .. }| {
            format!("neighborhood {neighborhood:.4}, stress {stress:.4}, edge length {edge_length:.4}")
        })
    }
}

impl Algorithm for MeasureQuality {
    const NAME: &'static str = "measure-quality";
    const INPUTS: &'static [&'static str] = &["positions"];
    type State = QualityPlan;
    type Output = Quality;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<QualityPlan>> {
        let graph = planner.graph()?;
        let positions = match planner.input("positions").map(|input| input.host()) {
            Some(Some(positions)) => positions.clone(),
            Some(None) => return Err(Error::invalid("positions", "it must be an array or a layout")),
            None if planner.is_warming_up() => Array::matrix(vec![0.0; 2 * graph.node_count()], 2)?,
            None => return Err(Error::invalid("positions", "the job needs this input: an array or a layout")),
        };
        let component = PlacedComponent::new(graph, &positions)?;
        let (local, nodes) = (LocalFigures::of(&component), component.points.len());
        let device_is_faster = planner.gpu().info().device_type != wgpu::DeviceType::Cpu
            && nodes >= Self::FEWEST_FOR_DEVICE.max(FEWEST_PER_LEVEL * component.depth as usize);
        if !self.on_device.unwrap_or(device_is_faster || planner.is_warming_up()) {
            let searches = Searches::Done(host_search::sums(&component));
            return Ok(Plan::new(QualityPlan { local, searches }).note("searches", "on the host"));
        }
        let (search, step) = DeviceSearch::record(planner, planner.view(View::Symmetric)?, &component)?;
        let places = search.places.clone();
        let plan = Plan::new(QualityPlan { local, searches: Searches::OnDevice(search) });
        let plan = plan.step(step).steps(Steps::AtMost(u32::MAX)).largest_batch(STEPS_PER_BATCH);
        Ok(plan.read(&places).note("searches", "on the device"))
    }

    fn output(&self, plan: &QualityPlan, readback: &Readback) -> Result<Quality> {
        plan.local.with(match &plan.searches {
            Searches::Done(sums) => *sums,
            Searches::OnDevice(search) => search.sums(readback)?,
        })
    }

    fn host_array(quality: &Quality) -> Option<Array> {
        Some(Array::vector([quality.neighborhood, quality.stress, quality.edge_length].map(|it| it as f32).into()))
    }
}
