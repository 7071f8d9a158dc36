//! What a scene's jobs gave, as the columns and the positions that its outputs show. Positions that were given and
//! never moved are kept exactly.

use super::columns::{JobColumn, job_columns};
use super::load::Loaded;
use super::positions::{axes, centered, completed_positions};
use crate::catalog::JobResult;
use crate::schedule::Array;
use crate::{Column, Error, Graph, Result};

pub(super) struct Results<'l> {
    pub loaded: &'l Loaded,
    /// In the scene's order. A job that only fed others on the device has none.
    pub jobs: Vec<Option<JobResult>>,
}

/// What a picture may do with its positions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    /// None may move, however far out it is.
    Given,
    LaidOut,
    /// The layout was asked to keep nodes from overlapping.
    Apart,
}

impl Results<'_> {
    pub(super) fn of(&self, job: usize) -> Option<&JobResult> {
        self.jobs.get(job)?.as_ref()
    }

    pub(super) fn array(&self, job: usize) -> Result<Array> {
        let missing =
            || Error::invalid("output", format!("the job {} gives no array", self.loaded.scene.jobs[job].name));
        self.of(job).and_then(JobResult::array).ok_or_else(missing)
    }

    /// The name, the graph and the positions of each layout that has any.
    pub(super) fn layouts(&self) -> Vec<(String, Graph, Array)> {
        let layouts = self.loaded.scene.jobs.iter().enumerate().filter(|(_, job)| job.spec.kind.is_layout);
        let graph = |graph: Option<usize>| Some(self.loaded.graphs[graph?].clone());
        layouts
            .filter_map(|(index, job)| Some((job.name.clone(), graph(job.graph)?, self.array(index).ok()?)))
            .collect()
    }

    /// The jobs' columns on a graph.
    pub(super) fn columns(&self, index: usize) -> Result<Vec<(JobColumn, Column)>> {
        let (graph, mut columns) = (&self.loaded.graphs[index], Vec::new());
        for named in job_columns(&self.loaded.scene.jobs, index) {
            if named.info.axis == Some(0) {
                self.array(named.job)?;
            }
            let Some(values) = self.of(named.job).and_then(|result| result.values(&named.info, graph)) else {
                continue;
            };
            let column = match (named.info.axis, self.unmoved_start(named.job)) {
                (Some(axis), Some(given)) => with_given_digits(&values.into_column(graph), given, axis),
                _ => values.into_column(graph),
            };
            columns.push((named, column));
        }
        Ok(columns)
    }

    /// The positions that a layout of no iterations was given.
    fn unmoved_start(&self, job: usize) -> Option<&[[f64; 3]]> {
        let job = Some(&self.loaded.scene.jobs[job]).filter(|job| job.spec.was_given("iterations", 0))?;
        self.loaded.exact_positions.get(job.start()?).map(Vec::as_slice).filter(|points| !points.is_empty())
    }

    pub(super) fn positions_to_draw(&self, graph: usize, layout: Option<usize>) -> Result<(Array, Placement)> {
        let Some(job) = layout.or(self.loaded.scene.last_layout(graph)) else {
            let missing = || Error::invalid("picture", "the graph has no positions; add a layout job");
            let own = completed_positions(&centered(&self.loaded.graphs[graph])?)?;
            return Ok((own.ok_or_else(missing)?, Placement::Given));
        };
        let positions = self.array(job)?;
        if self.of(job).is_some_and(JobResult::keeps_apart) {
            return Ok((positions, Placement::Apart));
        }
        let Some(given) = self.unmoved_start(job) else { return Ok((positions, Placement::LaidOut)) };
        let mut points = Graph::directed(positions.rows(), [])?;
        for (axis, (name, column)) in axes(&positions).enumerate() {
            points = points.with_column(name, with_given_digits(&column, given, axis))?;
        }
        Ok((completed_positions(&centered(&points)?)?.unwrap_or(positions), Placement::Given))
    }
}

/// An axis in which each node that is still where it was given has all the digits that it had there.
fn with_given_digits(column: &Column, given: &[[f64; 3]], axis: usize) -> Column {
    Column::from_numbers(given.iter().enumerate().map(|(node, point)| match column.number(node) {
        Some(value) if value as f32 == point[axis] as f32 => point[axis],
        _ => column.text(node).and_then(|text| text.parse().ok()).unwrap_or(f64::NAN),
    }))
}
