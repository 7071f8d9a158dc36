//! What a scene's jobs gave, as the columns and the positions that its outputs show. Positions that were given and
//! never moved are kept exactly, and those that were computed are turned to suit the page.

use std::path::Path;

use rayon::prelude::*;

use super::columns::{JobColumn, input_column, job_columns, node_column};
use super::job::Job;
use super::load::Loaded;
use super::output::Content;
use super::positions::{axes, centered, completed_positions};
use super::summary::{self, SummaryOptions};
use crate::catalog::{Category, JobResult, Values};
use crate::layout::MeasureQuality;
use crate::picture::Picture;
use crate::schedule::{Algorithm, Array};
use crate::{Column, Error, Graph, OptionValue, Result};

pub(super) struct Results<'l> {
    pub loaded: &'l Loaded,
    /// In the scene's order. A job that only fed others on the device has none.
    pub jobs: Vec<Option<JobResult>>,
    /// The positions of each layout that may be turned, as they suit its first picture.
    turned: Vec<Option<Array>>,
    /// Positions from outside the scene, in place of a layout's.
    pub placed: Option<(Array, Placement)>,
}

/// What a picture may do with its positions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    /// None may move, however far out it is. They are counted from this origin.
    Given {
        origin: [f64; 2],
    },
    LaidOut,
    /// The layout was asked to keep nodes from overlapping.
    Apart,
}

impl<'l> Results<'l> {
    pub(super) fn new(loaded: &'l Loaded, jobs: Vec<Option<JobResult>>) -> Result<Self> {
        let (scene, mut results) = (&loaded.scene, Self { loaded, jobs, turned: Vec::new(), placed: None });
        let turned = |job: usize| results.aligned(job, &results.first_picture(job)).transpose();
        results.turned = (0..scene.jobs.len()).map(turned).collect::<Result<_>>()?;
        Ok(results)
    }

    fn first_picture(&self, job: usize) -> Picture {
        let scene = &self.loaded.scene;
        let first = scene.outputs.iter().find_map(|output| match &output.content {
            Content::Picture { graph, layout, picture } if layout.or(scene.last_layout(*graph)) == Some(job) => {
                Some(picture.clone())
            }
            _ => None,
        });
        first.unwrap_or_default()
    }

    /// A layout's positions as they suit `picture`, unless the way that they lie may mean something: it had a start, it
    /// is the plain model or a kind from outside, or another job has used them.
    fn aligned(&self, index: usize, picture: &Picture) -> Option<Result<Array>> {
        let (jobs, graphs) = (&self.loaded.scene.jobs, &self.loaded.graphs);
        let Job { spec, inputs, graph, .. } = &jobs[index];
        let is_plain = spec.get("start") == Some(OptionValue::Choice("Random"))
            && spec.get("iterations") != Some(OptionValue::None);
        let is_free = spec.kind.category == Category::Layout
            && !is_plain
            && inputs.iter().all(|(name, _)| name != "start")
            && !jobs.iter().any(|job| job.reads_job(index) && job.spec.kind.label != MeasureQuality::NAME);
        let layout = self.of(index).filter(|_| is_free)?;
        Some(picture.align_knowing(&graphs[(*graph)?], &layout.array()?, layout.component_count()))
    }

    pub(super) fn of(&self, job: usize) -> Option<&JobResult> {
        self.jobs.get(job)?.as_ref()
    }

    pub(super) fn array(&self, job: usize) -> Result<Array> {
        let missing =
            || Error::invalid("output", format!("the job {} gives no array", self.loaded.scene.jobs[job].name));
        self.turned[job].clone().or_else(|| self.of(job)?.array()).ok_or_else(missing)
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
        let graph = &self.loaded.graphs[index];
        let column = |named: JobColumn| {
            let values = match (named.info.axis, &self.turned[named.job]) {
                (Some(axis), Some(turned)) => Values::of_axis(turned, axis),
                _ => self.of(named.job).and_then(|result| result.values(&named.info, graph)),
            };
            let column = match (named.info.axis, self.unmoved_start(named.job)) {
                (Some(axis), Some(given)) => with_given_digits(&values?.into_column(graph), given, axis),
                _ => values?.into_column(graph),
            };
            Some((named, column))
        };
        let named = job_columns(&self.loaded.scene.jobs, index);
        named
            .iter()
            .filter(|named| named.info.axis == Some(0))
            .try_for_each(|named| self.array(named.job).map(drop))?;
        Ok(named.into_par_iter().filter_map(column).collect())
    }

    /// `computed` are the graph's [`columns`](Self::columns).
    pub(super) fn write_summary(
        &self,
        path: &Path,
        index: usize,
        options: &SummaryOptions,
        computed: &[(JobColumn, Column)],
    ) -> Result<()> {
        let (graph, jobs) = (&self.loaded.graphs[index], &self.loaded.scene.jobs);
        let groups = options.by.as_deref().and_then(|name| match node_column(jobs, index, name) {
            Some(wanted) => computed.iter().find(|(named, _)| named.name == wanted.name).map(|(_, column)| column),
            None => graph.column(input_column(name).unwrap_or(name)),
        });
        let mut own = (0..jobs.len()).rev().filter(|&job| jobs[job].graph == Some(index));
        let figures = own.find_map(|job| self.of(job)?.summary());
        summary::write(&self.loaded.scene.files, path, options, (graph, groups), figures)
    }

    /// The positions that a layout of no iterations was given.
    fn unmoved_start(&self, job: usize) -> Option<&[[f64; 3]]> {
        let job = Some(&self.loaded.scene.jobs[job]).filter(|job| job.spec.was_given("iterations", 0))?;
        self.loaded.exact_positions.get(job.start()?).map(Vec::as_slice).filter(|points| !points.is_empty())
    }

    pub(super) fn positions_to_draw(
        &self,
        graph: usize,
        layout: Option<usize>,
        picture: &Picture,
    ) -> Result<(Array, Placement)> {
        if let Some(placed) = &self.placed {
            return Ok(placed.clone());
        }
        let Some(job) = layout.or(self.loaded.scene.last_layout(graph)) else {
            let missing = || Error::invalid("picture", "the graph has no positions; add a layout job");
            let (own, origin) = centered(&self.loaded.graphs[graph])?;
            return Ok((completed_positions(&own)?.ok_or_else(missing)?, Placement::Given { origin }));
        };
        let needs_other_turn = picture.is_tall() != self.first_picture(job).is_tall();
        let positions =
            needs_other_turn.then(|| self.aligned(job, picture)).flatten().unwrap_or_else(|| self.array(job))?;
        if self.of(job).is_some_and(JobResult::keeps_apart) {
            return Ok((positions, Placement::Apart));
        }
        let Some(given) = self.unmoved_start(job) else { return Ok((positions, Placement::LaidOut)) };
        let mut points = Graph::directed(positions.rows(), [])?;
        for (axis, (name, column)) in axes(&positions).enumerate() {
            points = points.with_column(name, with_given_digits(&column, given, axis))?;
        }
        let (points, origin) = centered(&points)?;
        let moved = completed_positions(&points)?.map(|moved| (moved, Placement::Given { origin }));
        Ok(moved.unwrap_or((positions, Placement::Given { origin: [0.0; 2] })))
    }
}

/// An axis in which each node that is still where it was given has all the digits that it had there.
fn with_given_digits(column: &Column, given: &[[f64; 3]], axis: usize) -> Column {
    Column::from_numbers(given.iter().enumerate().map(|(node, point)| match column.number(node) {
        Some(value) if value as f32 == point[axis] as f32 => point[axis],
        _ => column.text(node).and_then(|text| text.parse().ok()).unwrap_or(f64::NAN),
    }))
    .written_as("Float32")
}
