//! One entry of the catalogue: a kind of job with its types erased, so that one code serves every kind.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;

use super::values::{Meaning, Values};
use crate::options::OptionInfo;
use crate::ron_text::{Parsed, Record};
use crate::schedule::{Algorithm, Array, Output};
use crate::{Graph, Message, OptionValue, Result, WeightKind};

/// The names of a layout's columns.
pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];

/// Options by name.
pub(crate) type Settings<'a> = [(&'a str, OptionValue)];

/// The [`Output`] of a job of any kind.
pub(crate) type AnyOutput = dyn Any + Send + Sync;

pub(crate) fn downcast<O: Send + Sync + 'static>(output: &AnyOutput) -> Option<&O> {
    output.downcast_ref::<Output<O>>().map(|output| &**output)
}

/// What a kind of job is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// A force model.
    Layout,
    /// A measure of a graph.
    Measure,
    /// A building block, such as a matrix product.
    Operator,
    /// An algorithm that a [`JobKind`](crate::catalog::JobKind) brought.
    Own,
}

/// A kind of job, as a [`Registry`](crate::catalog::Registry) lists it.
pub struct JobType {
    /// Its name in scenes: `PageRank`.
    pub name: &'static str,
    /// Its name in reports and on the command line: `pagerank`.
    pub label: &'static str,
    /// What it is for.
    pub category: Category,
    /// What it computes, in Markdown. It is empty for an algorithm of your own.
    pub doc: String,
    /// Its options. They are not known for an algorithm of your own.
    pub options: Vec<OptionInfo>,
    /// The names of the arrays that it can take.
    pub inputs: &'static [&'static str],
    /// The one kind of weights that it uses, if it counts each edge as 1 in a graph of the other kind.
    pub weights: Option<WeightKind>,
    pub(crate) chains: bool,
    pub(crate) columns: Vec<ColumnInfo>,
    /// Its array is a position for each node.
    pub(crate) is_layout: bool,
    /// Whether a job that has the inputs of these names gives a graph.
    pub(crate) gives_graph: fn(&[&str]) -> bool,
    /// It needs a graph, even if it asks for no view.
    pub(crate) needs_graph: bool,
    /// Its result is the same whichever way the edges lead.
    pub(crate) ignores_direction: bool,
    /// It has the option `samples`, and its residual is the share of its work that is left.
    pub(crate) can_sample: bool,
    /// The type of the component that makes an entity such a job.
    #[cfg(feature = "render")]
    pub(crate) component: std::any::TypeId,
    pub(crate) install: fn(&mut SubApp),
    pub(crate) parse: for<'a> fn(&Record<'a>) -> Parsed<'a, Arc<dyn DynOptions>>,
    pub(crate) configure: fn(&Settings) -> Result<Arc<dyn DynOptions>>,
    pub(crate) option: fn(&dyn Any, &str) -> Option<OptionValue>,
    pub(crate) output: fn(EntityRef) -> Option<Arc<AnyOutput>>,
    pub(crate) array: fn(&AnyOutput) -> Option<Array>,
    pub(crate) graph: fn(&AnyOutput) -> Option<Graph>,
    pub(crate) remark: Option<Finding<String>>,
    /// What a user must hear of a result, even in a quiet run.
    pub(crate) note: Option<Finding<Message>>,
    /// Numbers about the whole result, by their names in reports.
    pub(crate) figures: Vec<(&'static str, Finding<f64>)>,
}

pub(super) type Finding<T> = Box<dyn Fn(&AnyOutput) -> Option<T> + Send + Sync>;
type Reader = Arc<dyn Fn(&AnyOutput, &Graph) -> Option<Values> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct ColumnInfo {
    /// Without one, the column takes the job's name.
    pub name: Option<&'static str>,
    pub meaning: Meaning,
    pub holds_nodes: bool,
    /// Its place among the [`AXES`], if it is one.
    pub axis: Option<usize>,
    /// An option without which the job does not give it.
    pub needs: Option<&'static str>,
    /// Gives nothing for an axis that a layout lacks.
    pub read: Reader,
}

impl JobType {
    /// The names of the columns that it can give.
    pub fn column_names(&self) -> impl Iterator<Item = String> {
        self.columns.iter().map(|column| self.name_of(column))
    }

    /// What the column of this name has a value for.
    pub fn meaning_of(&self, column: &str) -> Option<Meaning> {
        self.columns.iter().find(|info| self.name_of(info) == column).map(|info| info.meaning)
    }

    /// The names of the numbers that it can give about its whole result.
    pub fn figure_names(&self) -> impl Iterator<Item = &'static str> {
        self.figures.iter().map(|(name, _)| *name)
    }

    pub(crate) fn name_of(&self, column: &ColumnInfo) -> String {
        column.name.map_or_else(|| self.job_name(), String::from)
    }

    /// The name of a job that is given none.
    pub(crate) fn job_name(&self) -> String {
        self.label.replace('-', "_")
    }

    /// The names by which a picture or a filter can ask for a job of this kind.
    pub fn measure_names(&self) -> impl Iterator<Item = String> {
        let columns = self.columns.iter().filter(|it| it.meaning != Meaning::EdgeValues && !self.is_layout);
        let own_names =
            columns.clone().filter(|it| it.needs.is_none()).filter_map(|column| column.name.map(String::from));
        columns.take(1).map(|_| self.job_name()).chain(own_names)
    }
}

impl fmt::Debug for JobType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// The options of a job of any kind.
pub(crate) trait DynOptions: Any + Send + Sync {
    fn check(&self) -> Result<()>;
    fn has_views(&self) -> bool;
    fn insert(&self, job: &mut EntityWorldMut);
    #[cfg(feature = "render")]
    fn remove(&self, job: &mut EntityWorldMut);
}

impl<A: Algorithm> DynOptions for A {
    fn check(&self) -> Result<()> {
        self.validate()
    }

    fn has_views(&self) -> bool {
        !self.views().is_empty()
    }

    fn insert(&self, job: &mut EntityWorldMut) {
        job.insert(self.clone());
    }

    #[cfg(feature = "render")]
    fn remove(&self, job: &mut EntityWorldMut) {
        job.remove::<A>();
    }
}
