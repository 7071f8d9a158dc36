//! The columns and the remark that an algorithm's output becomes.

use super::Values;
use crate::Graph;
use crate::schedule::Algorithm;

/// The names of a layout's columns.
pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];

/// A built-in algorithm's account of its result.
pub(crate) trait Describe: Algorithm {
    /// Adds to a description that is empty.
    fn describe(output: Description<Self::Output>) -> Description<Self::Output>;
}

/// What a column has a value for, and what the values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// A quantity, or another node, for each node.
    NodeValues,
    /// A group for each node.
    NodeGroups,
    /// A value for each edge.
    EdgeValues,
}

/// All that is known of a job's result before it runs.
#[derive(Clone, Default)]
pub(crate) struct Properties {
    pub columns: Vec<ColumnInfo>,
    /// Its array is a position for each node.
    pub is_layout: bool,
    /// It needs a graph, even if it asks for no view.
    pub needs_graph: bool,
    /// Its result is the same whichever way the edges lead.
    pub ignores_direction: bool,
    /// It has the option `samples`, and its residual is the share of its work that is left.
    pub can_sample: bool,
    pub has_remark: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct ColumnInfo {
    /// Without one, the column takes the job's name.
    pub name: Option<&'static str>,
    pub meaning: Meaning,
    pub holds_nodes: bool,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// This column of the job's array.
    Axis(usize),
    /// This one of the description's readers.
    Reader(usize),
}

type Reader<O> = Box<dyn Fn(&O, &Graph) -> Values + Send + Sync>;
type Remark<O> = Box<dyn Fn(&O) -> String + Send + Sync>;

/// How to read an output of type `O`.
pub(crate) struct Description<O> {
    pub properties: Properties,
    pub readers: Vec<Reader<O>>,
    pub remark: Option<Remark<O>>,
    /// The values of the job's array, where they have more digits than it holds.
    pub doubles: fn(&O) -> Option<&[f64]>,
    /// Whether a layout was asked to keep its nodes from overlapping.
    pub keeps_apart: fn(&O) -> bool,
}

impl<O: 'static> Description<O> {
    /// A result that is only the job's array.
    pub fn new() -> Self {
        let properties = Properties::default();
        Self { properties, readers: Vec::new(), remark: None, doubles: |_| None, keeps_apart: |_| false }
    }

    /// A quantity for each node, under the job's name.
    pub fn values(self, read: fn(&O) -> Values) -> Self {
        self.with(None, Meaning::NodeValues, move |output, _| read(output))
    }

    /// A group for each node, under the job's name.
    pub fn groups(self, read: fn(&O) -> Values) -> Self {
        self.with(None, Meaning::NodeGroups, move |output, _| read(output))
    }

    /// A value for each edge, under the job's name.
    pub fn edge_values(self, read: fn(&O) -> Values) -> Self {
        self.with(None, Meaning::EdgeValues, move |output, _| read(output))
    }

    /// A node column with a name of its own.
    pub fn column(self, name: &'static str, read: fn(&O) -> Values) -> Self {
        self.with(Some(name), Meaning::NodeValues, move |output, _| read(output))
    }

    /// A column of nodes.
    pub fn nodes(self, name: Option<&'static str>, meaning: Meaning, read: fn(&O) -> Vec<Option<u32>>) -> Self {
        let mut description = self.with(name, meaning, move |output, _| Values::Nodes(read(output)));
        description.properties.columns.iter_mut().rev().take(1).for_each(|column| column.holds_nodes = true);
        description
    }

    pub fn with(
        mut self,
        name: Option<&'static str>,
        meaning: Meaning,
        read: impl Fn(&O, &Graph) -> Values + Send + Sync + 'static,
    ) -> Self {
        let source = Source::Reader(self.readers.len());
        self.properties.columns.push(ColumnInfo { name, meaning, holds_nodes: false, source });
        self.readers.push(Box::new(read));
        self.needs_graph()
    }

    /// Makes it a layout, whose first columns are the [`AXES`] of its array.
    pub fn positions(mut self) -> Self {
        if !std::mem::replace(&mut self.properties.is_layout, true) {
            let axes = AXES.into_iter().enumerate().map(|(axis, name)| ColumnInfo {
                name: Some(name),
                meaning: Meaning::NodeValues,
                holds_nodes: false,
                source: Source::Axis(axis),
            });
            self.properties.columns.splice(..0, axes);
        }
        self.needs_graph().ignores_direction()
    }

    /// A few words about the whole result, such as "modularity 0.81".
    pub fn remark(mut self, remark: impl Fn(&O) -> String + Send + Sync + 'static) -> Self {
        self.remark = Some(Box::new(remark));
        self.properties.has_remark = true;
        self
    }

    pub fn doubles(self, doubles: fn(&O) -> Option<&[f64]>) -> Self {
        Self { doubles, ..self }
    }

    pub fn keeps_apart(self, keeps_apart: fn(&O) -> bool) -> Self {
        Self { keeps_apart, ..self }
    }

    pub fn needs_graph(mut self) -> Self {
        self.properties.needs_graph = true;
        self
    }

    pub fn ignores_direction(mut self) -> Self {
        self.properties.ignores_direction = true;
        self
    }

    pub fn can_sample(mut self) -> Self {
        self.properties.can_sample = true;
        self
    }
}
