//! The builder of a catalogue's entry, for built-in algorithms and for others.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::job_type::{AXES, AnyOutput, Category, ColumnInfo, DynOptions, Finding, JobType, Settings, downcast};
use super::values::{Meaning, Values};
use crate::options::Options;
use crate::ron_text::Record;
use crate::schedule::{AddAlgorithm, Algorithm, Output};
use crate::{Error, Graph, Message, Result};

/// A built-in algorithm's account of its result.
pub(crate) trait Describe: Algorithm + DeserializeOwned {
    /// Adds to a kind whose result is only its array.
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind
    }
}

/// How an [`Algorithm`] appears in a [`Registry`](crate::catalog::Registry): its name in scenes, and the columns that
/// its output becomes. Each is a [`Column`](crate::Column) or typed [`Values`].
///
/// The algorithm is a struct with named fields. With `#[serde(deny_unknown_fields)]`, a misspelt one is an error
/// that suggests the right name. Its [`host_array`](Algorithm::host_array) is what an `Array` output writes.
///
/// ```
/// use springfield::layout::ForceAtlas2;
/// use springfield::scene::{JobKind, Registry, Scene};
/// use springfield::Column;
///
/// let height = JobKind::<ForceAtlas2>::new("Height")
///     .values(|layout, _graph| Column::from_numbers(layout.positions.values().chunks(2).map(|xy| xy[1])));
/// let text = r#"Scene(graphs: { "grid": Lattice(side: 8) }, jobs: [(run: Height(gravity: 2.0))])"#;
/// Scene::parse(text, Registry::default().add(height))?;
/// # Ok::<(), springfield::Error>(())
/// ```
#[must_use]
pub struct JobKind<A>(pub(crate) JobType, PhantomData<A>);

impl<A: Algorithm + DeserializeOwned> JobKind<A> {
    /// The kind that scenes write as `name(field: value, ...)`.
    pub fn new(name: &'static str) -> Self {
        let kind = JobType {
            name,
            label: A::NAME,
            category: Category::Own,
            doc: String::new(),
            options: Vec::new(),
            inputs: A::INPUTS,
            chains: A::CHAINS,
            weights: A::WEIGHTS,
            columns: Vec::new(),
            is_layout: false,
            gives_graph: |_| false,
            needs_graph: false,
            ignores_direction: false,
            can_sample: false,
            #[cfg(feature = "render")]
            component: std::any::TypeId::of::<A>(),
            install: |app| _ = app.add_algorithm::<A>(),
            parse: |record| Ok(Arc::new(record.rest::<A>()?)),
            configure: configure_by_serde::<A>,
            option: |_, _| None,
            output: |job| Some(Arc::new(job.get::<Output<A::Output>>()?.clone())),
            array: |output| A::host_array(downcast(output)?),
            graph: |output| A::host_graph(downcast(output)?),
            remark: None,
            note: None,
            figures: Vec::new(),
        };
        Self(kind, PhantomData)
    }

    /// A built-in kind, whose options have a schema.
    pub(crate) fn built_in(name: &'static str, category: Category) -> JobType
    where
        A: Describe + Options + PartialEq,
    {
        JobType {
            category,
            doc: A::doc(),
            options: A::schema(),
            install: |app| _ = app.compare_options::<A>(),
            configure: |settings| Ok(Arc::new(A::with_settings(settings)?)),
            option: |options, name| options.downcast_ref::<A>()?.option(name),
            ..A::describe(Self::new(name)).0
        }
    }

    /// Gives a quantity for each node, in a column that has the job's name.
    pub fn values<V: Into<Values>>(self, read: impl Fn(&A::Output, &Graph) -> V + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::NodeValues, read)
    }

    /// Gives a group for each node, in a column that has the job's name. Pictures give groups distinct colours.
    pub fn groups<V: Into<Values>>(self, read: impl Fn(&A::Output, &Graph) -> V + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::NodeGroups, read)
    }

    /// Gives a further node column, under a name of its own.
    pub fn column<V: Into<Values>>(
        self,
        name: &'static str,
        read: impl Fn(&A::Output, &Graph) -> V + Send + Sync + 'static,
    ) -> Self {
        self.with(Some(name), Meaning::NodeValues, read)
    }

    /// Gives a value for each edge, in a column that has the job's name.
    pub fn edge_values<V: Into<Values>>(self, read: impl Fn(&A::Output, &Graph) -> V + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::EdgeValues, read)
    }

    /// Makes it a layout: its [`host_array`](Algorithm::host_array) gives the columns `x`, `y` and `z`.
    pub fn positions(mut self) -> Self {
        if !std::mem::replace(&mut self.0.is_layout, true) {
            let array = self.0.array;
            let axes = AXES.into_iter().enumerate().map(|(axis, name)| ColumnInfo {
                name: Some(name),
                meaning: Meaning::NodeValues,
                holds_nodes: false,
                axis: Some(axis),
                needs: None,
                read: Arc::new(move |output, _| Values::of_axis(&array(output)?, axis)),
            });
            self.0.columns.splice(..0, axes);
        }
        self.needs_graph().ignores_direction()
    }

    /// Lets a scene name such a job as a graph: its [`host_graph`](Algorithm::host_graph).
    pub fn gives_graph(self) -> Self {
        self.gives_graph_with(|_| true)
    }

    /// As [`gives_graph`](Self::gives_graph), for the jobs whose inputs have names that `suit`.
    pub(crate) fn gives_graph_with(mut self, suit: fn(&[&str]) -> bool) -> Self {
        self.0.gives_graph = suit;
        self
    }

    /// Adds a few words about the whole result to the job's report, such as "modularity 0.81".
    pub fn remark(self, remark: impl Fn(&A::Output) -> String + Send + Sync + 'static) -> Self {
        self.optional_remark(move |output| Some(remark(output)))
    }

    pub(crate) fn optional_remark(
        mut self,
        remark: impl Fn(&A::Output) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.0.remark = Some(Self::finding(remark));
        self
    }

    pub(crate) fn note(mut self, note: impl Fn(&A::Output) -> Option<Message> + Send + Sync + 'static) -> Self {
        self.0.note = Some(Self::finding(note));
        self
    }

    pub(crate) fn figure(
        mut self,
        name: &'static str,
        read: impl Fn(&A::Output) -> Option<f64> + Send + Sync + 'static,
    ) -> Self {
        self.0.figures.push((name, Self::finding(read)));
        self
    }

    fn finding<T>(read: impl Fn(&A::Output) -> Option<T> + Send + Sync + 'static) -> Finding<T> {
        Box::new(move |output| read(downcast(output)?))
    }

    /// A node column that only a job with `option` gives.
    pub(crate) fn column_with(
        mut self,
        name: &'static str,
        option: &'static str,
        read: impl Fn(&A::Output, &Graph) -> Option<Values> + Send + Sync + 'static,
    ) -> Self {
        let read = Arc::new(move |output: &AnyOutput, graph: &Graph| read(downcast(output)?, graph));
        let (name, meaning, needs) = (Some(name), Meaning::NodeValues, Some(option));
        self.0.columns.push(ColumnInfo { name, meaning, holds_nodes: false, axis: None, needs, read });
        self
    }

    /// Says that the last column holds nodes.
    pub(crate) fn of_nodes(mut self) -> Self {
        if let Some(column) = self.0.columns.last_mut() {
            column.holds_nodes = true;
        }
        self
    }

    pub(crate) fn needs_graph(mut self) -> Self {
        self.0.needs_graph = true;
        self
    }

    pub(crate) fn ignores_direction(mut self) -> Self {
        self.0.ignores_direction = true;
        self
    }

    pub(crate) fn can_sample(mut self) -> Self {
        self.0.can_sample = true;
        self
    }

    fn with<V: Into<Values>>(
        mut self,
        name: Option<&'static str>,
        meaning: Meaning,
        read: impl Fn(&A::Output, &Graph) -> V + Send + Sync + 'static,
    ) -> Self {
        let read = Arc::new(move |output: &AnyOutput, graph: &Graph| Some(read(downcast(output)?, graph).into()));
        self.0.columns.push(ColumnInfo { name, meaning, holds_nodes: false, axis: None, needs: None, read });
        self.needs_graph()
    }
}

/// For an algorithm that has no schema.
fn configure_by_serde<A: Algorithm + DeserializeOwned>(settings: &Settings) -> Result<Arc<dyn DynOptions>> {
    let texts: Vec<_> = settings.iter().map(|(_, value)| value.to_string()).collect();
    let record = Record::of("", settings.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())));
    let options: A =
        record.rest().map_err(|fault| Error::invalid(record.field_at(&fault).unwrap_or(A::NAME), fault.reason))?;
    Ok(Arc::new(options))
}
