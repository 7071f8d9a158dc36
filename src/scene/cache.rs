//! The graphs and the results that a session keeps from one scene to the next.
//!
//! Each goes by its text in the scene, since the same options on the same graph give the same result.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use parking_lot::Mutex;

use super::document::Document;
use super::graph::GraphSource;
use super::job::Job;
use super::report::JobReport;
use crate::catalog::JobResult;
use crate::io::Summary;
use crate::{Engine, Graph};

/// A graph before its filters, and how its file was understood.
type Read = (Graph, Option<Summary>);

/// Only the engine of a session has one.
#[derive(Resource, Default)]
pub(super) struct Cache {
    graphs: HashMap<String, Read>,
    /// By their graphs and their options.
    jobs: Mutex<HashMap<[String; 2], CachedJob>>,
}

/// On the entity that stands in for a job.
#[derive(Component, Clone)]
pub(super) struct CachedJob {
    pub result: JobResult,
    pub report: JobReport,
}

impl Cache {
    pub(super) fn of(engine: &mut Engine) -> Option<&mut Self> {
        engine.world_mut().get_resource_mut().map(Mut::into_inner)
    }

    pub(super) fn graph(&self, source: &GraphSource) -> Option<Read> {
        self.graphs.get(&source.print()?).cloned()
    }

    pub(super) fn keep_graph(&mut self, source: &GraphSource, read: &Read) {
        self.graphs.extend(source.print().map(|key| (key, read.clone())));
    }

    pub(super) fn job(&self, scene: &Document, job: &Job) -> Option<CachedJob> {
        self.jobs.lock().get(&job_key(scene, job)?).cloned()
    }

    pub(super) fn keep_job(&self, scene: &Document, job: &Job, ended: CachedJob) {
        self.jobs.lock().extend(job_key(scene, job).map(|key| (key, ended)));
    }

    /// Forgets the graphs that `scene` lacks, and their results.
    pub(super) fn narrow_to(&mut self, scene: &Document) {
        let keys: Vec<_> = scene.graphs.iter().filter_map(|(_, source)| source.print()).collect();
        self.graphs.retain(|graph, _| keys.contains(graph));
        self.jobs.get_mut().retain(|[graph, _], _| keys.contains(graph));
    }
}

fn job_key(scene: &Document, job: &Job) -> Option<[String; 2]> {
    let (_, source) = scene.graphs.get(job.graph?).filter(|_| job.inputs.is_empty())?;
    Some([source.print()?, job.spec.to_string()])
}
