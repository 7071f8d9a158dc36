//! An algorithm from outside the crate, on its way into a registry.

use serde::de::DeserializeOwned;

use super::job_type::JobType;
use crate::describe::{Description, Meaning, Values};
use crate::schedule::Algorithm;
use crate::{Column, Graph};

/// How an [`Algorithm`] of your own appears in a [`Registry`](super::Registry): its name in scenes, and the columns
/// that its output becomes.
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
pub struct JobKind<A: Algorithm> {
    name: &'static str,
    description: Description<A::Output>,
}

impl<A: Algorithm + DeserializeOwned> JobKind<A> {
    /// The kind that scenes write as `name(field: value, ...)`.
    pub fn new(name: &'static str) -> Self {
        Self { name, description: Description::new() }
    }

    /// Gives a quantity for each node, in a column that has the job's name.
    pub fn values(self, read: impl Fn(&A::Output, &Graph) -> Column + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::NodeValues, read)
    }

    /// Gives a group for each node, in a column that has the job's name. Pictures give groups distinct colours.
    pub fn groups(self, read: impl Fn(&A::Output, &Graph) -> Column + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::NodeGroups, read)
    }

    /// Gives a further node column, under a name of its own.
    pub fn column(
        self,
        name: &'static str,
        read: impl Fn(&A::Output, &Graph) -> Column + Send + Sync + 'static,
    ) -> Self {
        self.with(Some(name), Meaning::NodeValues, read)
    }

    /// Gives a value for each edge, in a column that has the job's name.
    pub fn edge_values(self, read: impl Fn(&A::Output, &Graph) -> Column + Send + Sync + 'static) -> Self {
        self.with(None, Meaning::EdgeValues, read)
    }

    /// Makes it a layout: its [`host_array`](Algorithm::host_array) gives the columns `x`, `y` and `z`.
    pub fn positions(self) -> Self {
        Self { description: self.description.positions(), ..self }
    }

    /// Adds a few words about the whole result to the job's report, such as "modularity 0.81".
    pub fn remark(self, remark: impl Fn(&A::Output) -> String + Send + Sync + 'static) -> Self {
        Self { description: self.description.remark(remark), ..self }
    }

    fn with(
        self,
        name: Option<&'static str>,
        meaning: Meaning,
        read: impl Fn(&A::Output, &Graph) -> Column + Send + Sync + 'static,
    ) -> Self {
        let read = move |output: &A::Output, graph: &Graph| Values::Column(read(output, graph));
        Self { description: self.description.with(name, meaning, read), ..self }
    }

    pub(super) fn erase(self) -> JobType {
        JobType::own::<A>(self.name, self.description)
    }
}
