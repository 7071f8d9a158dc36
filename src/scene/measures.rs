//! The node columns that the jobs in a live world give, found by the names that pictures use.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::columns::color_scale;
use super::live::CurrentSpec;
use crate::catalog::{JobResult, JobSpec, JobType, Registry};
use crate::describe::{ColumnInfo, Meaning};
use crate::error::unknown;
use crate::picture::ColorScale;
use crate::schedule::{Jobs, OnGraph};
use crate::{Column, Error, Graph, Result};

/// One node column of one job.
pub(crate) struct Measure {
    pub name: String,
    pub job: Entity,
    job_name: String,
    kind: Arc<JobType>,
    column: ColumnInfo,
}

/// A measure with its job's result, which any thread can make into a column.
pub(crate) struct MeasureResult(Measure, JobResult);

impl Measure {
    /// The measures of the jobs on `graph`. A job goes by its [`Name`], or else by its kind.
    pub(crate) fn all(registry: &Registry, world: &World, graph: Entity) -> Vec<Self> {
        let is_measure = |it: &&ColumnInfo| it.meaning != Meaning::EdgeValues && it.axis.is_none();
        let mut measures = Vec::new();
        for job in world.get::<Jobs>(graph).into_iter().flat_map(Jobs::iter).map(|job| world.entity(job)) {
            let Some(kind) = registry.kinds().find(|kind| job.contains_type_id(kind.component)) else { continue };
            let job_name = job.get::<Name>().map_or_else(|| kind.job_name(), Name::to_string);
            let is_given = |it: &&ColumnInfo| job.get().map_or(it.needs.is_none(), |CurrentSpec(spec)| spec.gives(it));
            for column in kind.columns.iter().filter(is_measure).filter(is_given).cloned() {
                let name = column.name.unwrap_or(&job_name).to_owned();
                measures.push(Self { name, job: job.id(), job_name: job_name.clone(), kind: kind.clone(), column });
            }
        }
        measures
    }

    /// The measure of this name, or else the first one of the job of this name.
    pub(crate) fn find(registry: &Registry, world: &World, graph: Entity, name: &str) -> Option<Self> {
        let mut measures = Self::all(registry, world, graph);
        let by_job = || measures.iter().position(|measure| measure.job_name == name.replace('-', "_"));
        measures.iter().position(|measure| measure.name == name).or_else(by_job).map(|at| measures.swap_remove(at))
    }

    /// Makes `job` one that gives the measure `name` on `graph`, with its defaults.
    pub(crate) fn imply(
        registry: &Registry,
        option: &str,
        name: &str,
        graph: (Entity, &Graph),
        job: &mut EntityWorldMut,
    ) -> Result<()> {
        let Some(kind) = registry.measure(name) else {
            let known = graph.1.columns().map(|(name, _)| name.to_owned()).chain(registry.measure_names());
            return Err(Error::invalid(option, unknown("column or measure", name, known)));
        };
        JobSpec::new(kind, &[])?.insert(job.insert(OnGraph(graph.0)));
        Ok(())
    }

    pub(crate) fn read(self, world: &World) -> Result<MeasureResult> {
        let missing = || Error::NotLoaded(format!("the {} job has no output yet", self.kind.label));
        let result = JobResult::read(&self.kind, world, self.job).ok_or_else(missing)?;
        Ok(MeasureResult(self, result))
    }
}

impl MeasureResult {
    /// The graph that it is of.
    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.1.graph()
    }

    /// The column's name, its cells, and the scale that suits them.
    pub(crate) fn column(&self, graph: &Graph) -> Result<(String, Column, ColorScale)> {
        let Self(Measure { name, column: info, .. }, result) = self;
        let values = result.values(info, graph).ok_or_else(|| Error::NotLoaded(format!("{name} has no values")))?;
        let column = values.into_column(graph);
        let scale = color_scale(info.meaning, &column);
        Ok((name.clone(), column, scale))
    }
}
