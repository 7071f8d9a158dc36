//! The cells of a result, in the type that the job has for them.

use crate::schedule::Array;
use crate::{Column, Graph};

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

/// A value for each node or for each edge, in the graph's order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Values {
    /// Yes or no.
    Bool(Vec<bool>),
    /// Counts, or the numbers of groups.
    U32(Vec<u32>),
    /// Counts that may be large.
    U64(Vec<u64>),
    /// Counts that a node may lack, such as the hops to one that no path reaches.
    OptionalU32(Vec<Option<u32>>),
    /// Numbers in single precision.
    F32(Vec<f32>),
    /// Numbers in double precision. The distance to a node that no path reaches is infinite.
    F64(Vec<f64>),
    /// Nodes, by their indices.
    Nodes(Vec<Option<u32>>),
    /// Numbers or text, as the [`JobKind`](crate::catalog::JobKind) of an algorithm of your own may give.
    Column(Column),
}

impl From<Column> for Values {
    fn from(column: Column) -> Self {
        Self::Column(column)
    }
}

impl Values {
    /// As a table has them: a node is its id in `graph`, a flag is 0 or 1, and what is not finite is missing.
    pub fn into_column(self, graph: &Graph) -> Column {
        match self {
            Self::Bool(flags) => Column::from_numbers(flags).written_as("Boolean"),
            Self::U32(counts) => Column::from_numbers(counts),
            Self::U64(counts) => Column::from_numbers(counts.iter().map(|&count| count as f64)),
            Self::OptionalU32(counts) => Column::from_numbers(counts.iter().map(|it| it.map_or(f64::NAN, f64::from))),
            Self::F32(numbers) => Column::from_numbers(numbers).written_as("Float32"),
            Self::F64(numbers) => Column::from_numbers(numbers).written_as("Float64"),
            Self::Nodes(nodes) => {
                Column::from_text(nodes.iter().map(|it| it.map(|it| graph.id(it)).unwrap_or_default()))
                    .written_as(Column::IDS)
            }
            Self::Column(column) => column,
        }
    }

    pub(crate) fn of_array(array: &Array) -> Self {
        Self::F32(array.values().to_vec())
    }

    /// One column of `array`, if it has so many.
    pub(crate) fn of_axis(array: &Array, axis: usize) -> Option<Self> {
        let rows = array.values().chunks(array.columns());
        (axis < array.columns()).then(|| Self::F32(rows.map(|row| row[axis]).collect()))
    }
}
