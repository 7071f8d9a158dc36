//! The jobs that run while a scene loads: those that make its graphs, and the measures that its filters name.

use std::path::Path;

use super::cache::Cache;
use super::compute::{IsInterrupted, Work, compute};
use super::device::OpeningDevice;
use super::document::Document;
use super::graph::{GraphSource, Origin};
use super::job::{Input, Job};
use super::report::{Event, Observer, Report};
use crate::catalog::{JobResult, JobSpec};
use crate::io::{self, ReadOptions, Summary};
use crate::schedule::Array;
use crate::{Engine, Error, Graph, OptionValue, Result};

/// Runs them on the engine that it is given, or else on one that it opens.
#[derive(Default)]
pub(crate) struct Loader<'e> {
    given: Option<&'e mut Engine>,
    pub(super) own: Option<Engine>,
    /// Gives that one, in place of [`Engine::new`].
    device: Option<&'e OpeningDevice>,
    /// Has the jobs that have run.
    pub(super) report: Report,
    pub(super) is_interrupted: Option<IsInterrupted<'e>>,
}

impl<'e> Loader<'e> {
    pub(super) fn on(engine: &'e mut Engine) -> Self {
        Self { given: Some(engine), ..Self::default() }
    }

    pub(super) fn opening(device: &'e OpeningDevice) -> Self {
        Self { device: Some(device), ..Self::default() }
    }

    pub(super) async fn compute(&mut self, work: Work<'_>, observer: Observer<'_>) -> Result<Vec<Option<JobResult>>> {
        if let Some(device) = self.device.filter(|_| self.own.is_none()) {
            self.own = Some(device.engine()?);
        }
        let engine = self.given.as_deref_mut().unwrap_or_else(|| self.own.get_or_insert_with(Engine::new));
        compute(work, engine, &mut self.report, self.is_interrupted.unwrap_or(&|| false), observer).await
    }

    /// Runs a job that is none of the scene's own, on `graph`.
    pub(super) async fn compute_alone(
        &mut self,
        scene: &Document,
        job: Job,
        (graph, arrays): (&Graph, &[Array]),
        observer: Observer<'_>,
    ) -> Result<Option<JobResult>> {
        let scene = &Document { jobs: vec![job], ..Document::empty(&scene.registry) };
        let work = Work { scene, graphs: std::slice::from_ref(graph), arrays, done: &[], end: 1 };
        Ok(self.compute(work, observer).await?.pop().flatten())
    }

    /// One of the graphs that the scene lists, before its filters, and how its file was understood.
    pub(super) async fn read(
        &mut self,
        scene: &Document,
        source: &GraphSource,
        observer: Observer<'_>,
    ) -> Result<(Graph, Option<Summary>)> {
        if let Some(read) = self.cache().and_then(|cache| cache.graph(source)) {
            return Ok(read);
        }
        let read = match &source.origin {
            Origin::File { path, options, joined_by: Some(job) } => {
                self.join(scene, (path, options), job, observer).await
            }
            _ => source.read(),
        }?;
        self.cache().into_iter().for_each(|cache| cache.keep_graph(source, &read));
        Ok(read)
    }

    fn cache(&mut self) -> Option<&mut Cache> {
        Cache::of(self.given.as_deref_mut()?)
    }

    async fn join(
        &mut self,
        scene: &Document,
        (path, options): (&Path, &ReadOptions),
        spec: &JobSpec,
        observer: Observer<'_>,
    ) -> Result<(Graph, Option<Summary>)> {
        let mut vectors =
            io::read_vectors(path, options, spec.get("metric") == Some(OptionValue::Choice("Euclidean")))?;
        let array = Array::matrix(std::mem::take(&mut vectors.values), vectors.dimensions)?;
        observer(Event::Vectors { rows: array.rows(), dimensions: array.columns() });
        let job = Job { inputs: vec![("vectors".into(), Input::Array(0))], ..Job::on_graph(0, spec.clone()) };
        let result = self.compute_alone(scene, job, (&vectors.nodes, &[array]), observer).await?;
        let graph = made_graph(result.as_ref(), spec)?;
        let graph = if options.no_weights { graph.without_weights() } else { graph };
        Ok((graph.clone(), Some(vectors.summary(&graph)?)))
    }
}

pub(super) fn made_graph(result: Option<&JobResult>, spec: &JobSpec) -> Result<Graph> {
    result.and_then(JobResult::made_graph).ok_or_else(|| Error::invalid("graph", format!("{spec} gave none")))
}
