//! A kind of job with its options set.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::describe::{ColumnInfo, DynOptions, JobType, Settings};
use crate::ron_text::{self, Call, Parsed, Record};
use crate::{Error, OptionValue, Result};

/// A kind of job with valid options, from [`Registry::job`](super::Registry::job). It displays as a scene has it:
/// `PageRank(damping: 0.9)`.
#[derive(Clone)]
pub struct JobSpec {
    pub(crate) kind: Arc<JobType>,
    options: Arc<dyn DynOptions>,
    /// The options that were given, in RON.
    given: Vec<(String, String)>,
}

impl JobSpec {
    pub(crate) fn new(kind: &Arc<JobType>, settings: &Settings) -> Result<Self> {
        let options = (kind.configure)(settings)?;
        options.check()?;
        let mut given = Vec::new();
        for (name, value) in settings {
            // The option's own type says how to print the value: `Tree`, where it was given as "tree".
            let text = (kind.option)(&*options, name).as_ref().unwrap_or(value).to_string();
            given.retain(|(earlier, _)| earlier != name);
            given.push(((*name).to_owned(), text));
        }
        Ok(Self { kind: kind.clone(), options, given })
    }

    pub(crate) fn parse<'a>(kind: &Arc<JobType>, record: &Record<'a>) -> Parsed<'a, Self> {
        let options = (kind.parse)(record)?;
        options.check().map_err(|error| record.blame(error))?;
        let given = record.fields.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
        Ok(Self { kind: kind.clone(), options, given })
    }

    /// The value of one of the [`options`](JobType::options) of its kind, whether that was given or is the default.
    pub fn get(&self, option: &str) -> Option<OptionValue> {
        (self.kind.option)(&*self.options, option)
    }

    /// Whether `option` was given as `value`. This needs no schema, so it works for an algorithm of your own too.
    pub(crate) fn was_given(&self, option: &str, value: u32) -> bool {
        self.given.iter().any(|(name, text)| name == option && ron_text::value(text).ok() == Some(Some(value)))
    }

    /// The same built-in layout, which does not settle but goes on until it is told to stop, or for 2^32 - 1
    /// iterations.
    pub fn until_stopped(&self) -> Result<Self> {
        if !self.kind.is_layout || self.get("iterations").is_none() {
            return Err(Error::invalid(
                "job",
                format!("{} is no built-in layout, so it ends by itself", self.kind.name),
            ));
        }
        Self::new(&self.kind, &self.settings().chain([("iterations", u32::MAX.into())]).collect::<Vec<_>>())
    }

    /// Those of its kind's options that were given.
    pub(crate) fn settings(&self) -> impl Iterator<Item = (&str, OptionValue)> {
        self.given.iter().filter_map(|(name, _)| Some((name.as_str(), self.get(name)?)))
    }

    /// The node columns that its options name.
    pub(crate) fn node_columns(&self) -> impl Iterator<Item = String> {
        let values = self.kind.options.iter().filter(|it| it.names_column()).filter_map(|it| self.get(it.name));
        values.filter_map(|value| if let OptionValue::Text(name) = value { Some(name) } else { None })
    }

    /// Whether it has the option that this column of its kind needs, if any.
    pub(crate) fn gives(&self, column: &ColumnInfo) -> bool {
        column.needs.is_none_or(|option| self.get(option).is_some_and(|value| value != OptionValue::None))
    }

    /// Whether it runs on a graph, and not on arrays alone.
    pub fn needs_graph(&self) -> bool {
        self.kind.needs_graph || self.options.has_views()
    }

    /// Makes `job` such a job.
    pub(crate) fn insert(&self, job: &mut EntityWorldMut) {
        self.options.insert(job);
    }

    #[cfg(feature = "render")]
    pub(crate) fn remove(&self, job: &mut EntityWorldMut) {
        self.options.remove(job);
    }
}

impl fmt::Display for JobSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Call::new(self.kind.name).fields(self.given.clone()).fmt(out)
    }
}

impl fmt::Debug for JobSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
