//! One entry of the catalogue.

use std::fmt;
use std::sync::Arc;

use bevy_app::SubApp;
use serde::de::DeserializeOwned;

use super::erased::{DynKind, TypedKind};
use crate::WeightKind;
use crate::describe::{Describe, Description, Meaning, Properties};
use crate::options::{OptionInfo, Options};
use crate::schedule::Algorithm;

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
    /// An algorithm that a [`JobKind`](super::JobKind) brought.
    Own,
}

/// A kind of job, as a [`Registry`](super::Registry) lists it.
#[derive(Clone)]
pub struct JobType {
    /// Its name in scenes: `PageRank`.
    pub name: &'static str,
    /// Its name in reports and on the command line: `pagerank`.
    pub label: &'static str,
    /// What it is for.
    pub category: Category,
    /// Its options. They are not known for an algorithm of your own.
    pub options: Vec<OptionInfo>,
    /// The names of the arrays that it can take.
    pub inputs: &'static [&'static str],
    pub(crate) chains: bool,
    pub(crate) weights: Option<WeightKind>,
    pub(crate) properties: Properties,
    /// The type of the component that makes an entity such a job.
    #[cfg(feature = "render")]
    pub(crate) component: std::any::TypeId,
    pub(super) erased: Arc<dyn DynKind>,
}

impl JobType {
    pub(super) fn built_in<A>(name: &'static str, category: Category) -> Self
    where
        A: Describe + Options + PartialEq + DeserializeOwned,
    {
        Self {
            category,
            options: A::schema(),
            ..Self::new(name, A::describe(Description::new()), TypedKind::<A>::with_schema)
        }
    }

    pub(super) fn own<A: Algorithm + DeserializeOwned>(
        name: &'static str,
        description: Description<A::Output>,
    ) -> Self {
        Self::new(name, description, TypedKind::<A>::with_serde)
    }

    fn new<A: Algorithm + DeserializeOwned>(
        name: &'static str,
        description: Description<A::Output>,
        typed: fn(Description<A::Output>) -> TypedKind<A>,
    ) -> Self {
        Self {
            name,
            label: A::NAME,
            category: Category::Own,
            options: Vec::new(),
            inputs: A::INPUTS,
            chains: A::CHAINS,
            weights: A::WEIGHTS,
            properties: description.properties.clone(),
            #[cfg(feature = "render")]
            component: std::any::TypeId::of::<A>(),
            erased: Arc::new(typed(description)),
        }
    }

    pub(crate) fn install(&self, app: &mut SubApp) {
        self.erased.install(app);
    }

    pub(crate) fn is_layout(&self) -> bool {
        self.properties.is_layout
    }

    /// The name of a job that is given none.
    pub(crate) fn job_name(&self) -> String {
        self.label.replace('-', "_")
    }

    /// The names by which a picture can ask for a job of this kind.
    pub(crate) fn measure_names(&self) -> impl Iterator<Item = String> {
        let columns =
            self.properties.columns.iter().filter(|it| it.meaning != Meaning::EdgeValues && !self.is_layout());
        let own_names = columns.clone().filter_map(|column| column.name.map(String::from));
        columns.take(1).map(|_| self.job_name()).chain(own_names)
    }
}

impl fmt::Debug for JobType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
