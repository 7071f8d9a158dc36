//! Giving the flags of measures to those that pictures, summaries and filters name.

use std::sync::Arc;

use clap::{ArgMatches, Command};

use super::job_flags::JobFlags;
use super::messages::Failure;
use crate::catalog::{JobSpec, JobType};
use crate::scene::{Content, Document, Job};

/// The flags of measures that a command was given.
#[derive(Clone, Copy)]
pub(super) struct MeasureFlags<'a> {
    pub measures: &'a JobFlags,
    pub command: &'a Command,
    pub matches: &'a ArgMatches,
}

impl MeasureFlags<'_> {
    /// Adds the options to a scene of one graph. `shown` are the columns and measures that its picture flags name.
    pub(super) fn apply(self, mut scene: Document, shown: &[&str]) -> Result<Document, Failure> {
        let grouped = scene.outputs.iter().filter_map(|output| match &output.content {
            Content::Summary { options, .. } => options.by.as_deref(),
            _ => None,
        });
        let kinds = |names: Vec<&str>| -> Vec<Arc<JobType>> {
            names.into_iter().filter_map(|name| scene.registry.measure(name).cloned()).collect()
        };
        let shown = kinds(shown.iter().copied().chain(grouped).collect());
        let filtering: Vec<_> = scene.measures_in_filters(0).cloned().collect();
        let running = scene.jobs.iter().map(|job| &job.spec.kind).chain(&shown).chain(&filtering);
        self.measures.require_owners(self.command, self.matches, &running.collect::<Vec<_>>())?;

        // A picture adds the job of a measure that has its defaults. A table does not.
        let has_table = scene.outputs.iter().any(|output| matches!(output.content, Content::Table { .. }));
        let is_only_for_table = has_table && scene.outputs.iter().all(|output| output.picture().is_none());
        for kind in &shown {
            let spec = self.with_options(kind)?.or_else(|| JobSpec::new(kind, &[]).ok().filter(|_| is_only_for_table));
            let is_new = scene.jobs.iter().all(|job| job.spec.kind.name != kind.name);
            scene.jobs.extend(spec.filter(|_| is_new).map(|spec| Job::on_graph(0, spec)));
        }
        let measures = &mut scene.graphs[0].1.measures;
        for kind in &filtering {
            let is_new = measures.iter().all(|spec| spec.kind.name != kind.name);
            measures.extend(self.with_options(kind)?.filter(|_| is_new));
        }
        Ok(scene)
    }

    /// The job, if any flag is for it.
    fn with_options(self, kind: &Arc<JobType>) -> Result<Option<JobSpec>, Failure> {
        let settings = self.measures.settings(kind, self.matches);
        (!settings.is_empty()).then(|| JobSpec::new(kind, &settings).map_err(Failure::usage)).transpose()
    }
}
