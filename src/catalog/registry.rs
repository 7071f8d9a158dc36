//! The kinds of job that can be named.

use std::sync::{Arc, LazyLock};

use bevy_app::SubApp;

use super::built_in;
use super::spec::JobSpec;
use crate::describe::{JobKind, JobType};
use crate::error::unknown;
use crate::options::same_name;
use crate::ron_text::{Fault, Parsed, Record};
use crate::schedule::Algorithm;
use crate::{Error, OptionValue, Result};

/// The kinds of job that scenes and bindings can name. The default has all the built-in ones.
#[derive(Clone, Debug)]
pub struct Registry(Vec<Arc<JobType>>);

impl Default for Registry {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Registry> =
            LazyLock::new(|| Registry(built_in::job_types().into_iter().map(Arc::new).collect()));
        BUILT_IN.clone()
    }
}

impl Registry {
    /// Adds a kind of job, in place of any of the same name.
    pub fn add<A: Algorithm>(&mut self, kind: JobKind<A>) -> &mut Self {
        let kind = kind.0;
        self.0.retain(|known| known.name != kind.name);
        self.0.push(Arc::new(kind));
        self
    }

    /// Every kind of job.
    pub fn kinds(&self) -> impl Iterator<Item = &Arc<JobType>> + Clone {
        self.0.iter()
    }

    /// The job of this name, with `options` in place of its defaults. `StrongComponents`, `strong-components` and
    /// `strong_components` are the same name. An option that is unknown, or whose value is of the wrong type or out
    /// of range, is an [`Error::InvalidArgument`] with that option's name.
    pub fn job<'a>(&self, name: &str, options: impl IntoIterator<Item = (&'a str, OptionValue)>) -> Result<JobSpec> {
        let named = |is_named: &dyn Fn(&JobType) -> bool| self.kinds().find(|kind| is_named(kind));
        let kind = named(&|kind| kind.name == name)
            .or_else(|| named(&|kind| same_name(kind.name, name)))
            .or_else(|| named(&|kind| same_name(kind.label, name)));
        let missing = || Error::invalid("job", unknown("kind of job", name, self.kinds().map(|kind| kind.job_name())));
        JobSpec::new(kind.ok_or_else(missing)?, &options.into_iter().collect::<Vec<_>>())
    }

    /// The job that a scene writes as `PageRank(damping: 0.9)`.
    pub(crate) fn parse_job<'a>(&self, text: &'a str) -> Parsed<'a, JobSpec> {
        let options = Record::parse(text)?;
        let unknown = || Fault::unknown(options.name, "kind of job", options.name, self.kinds().map(|kind| kind.name));
        JobSpec::parse(self.kinds().find(|kind| kind.name == options.name).ok_or_else(unknown)?, &options)
    }

    /// The kind that a picture asks for with `name`.
    pub(crate) fn measure(&self, name: &str) -> Option<&Arc<JobType>> {
        self.kinds().find(|kind| kind.measure_names().any(|known| known == name.replace('-', "_")))
    }

    pub(crate) fn measure_names(&self) -> impl Iterator<Item = String> {
        self.kinds().flat_map(|kind| kind.measure_names())
    }

    /// The default layout.
    pub(crate) fn layout(&self) -> Option<&Arc<JobType>> {
        self.kinds().find(|kind| kind.is_layout)
    }

    /// Makes the schedule of `app` run every kind.
    pub(crate) fn install(&self, app: &mut SubApp) {
        self.kinds().for_each(|kind| (kind.install)(app));
    }
}
