//! What a file cannot say for itself.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Files, Format};
use crate::WeightKind;

/// The attributes of the nodes, or of the edges, that a scene can use.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NeededColumns {
    pub names: Vec<String>,
    /// Those that the user expects. If the file lacks one, all are read, so that the error can offer them.
    pub expected: Vec<String>,
}

/// How to read a graph file. The default leaves everything to the file.
///
/// A column is given by its name, in any letter case, or in a table by its position from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, in place of the one that the content shows.
    pub format: Option<Format>,
    /// The direction, in place of the file's. A file that states none is directed. Dropping it is
    /// [`Graph::to_undirected`](crate::Graph::to_undirected).
    pub directed: Option<bool>,
    /// A table of nodes, joined by id.
    pub nodes: Option<PathBuf>,
    /// The column of a table that holds each edge's source.
    pub source_column: Option<String>,
    /// The column of a table that holds each edge's target.
    pub target_column: Option<String>,
    /// The sources and the targets are two kinds of node, such as authors and papers, and the column `mode` names each
    /// node's kind. If the two share an id, every id gets its mode in front, and `mode_id` has it as it was.
    pub two_mode: bool,
    /// The mode that the table of `nodes` is about, where ids and names cannot tell.
    pub nodes_are: Option<String>,
    /// The mode that a scene will project, whose name shows a first row to be the header.
    #[serde(skip)]
    pub(crate) projected: Option<String>,
    /// The column or edge attribute that holds the weights.
    pub weight: Option<String>,
    /// Drops the file's weights.
    pub no_weights: bool,
    /// What the weights mean. By default they are lengths if the format or their column's name says so.
    pub weights_are: Option<WeightKind>,
    /// Makes repeated edges one, as [`Graph::merge_edges`](crate::Graph::merge_edges) does.
    pub merge_edges: bool,
    /// The text encoding, such as `windows-1252`. The default is UTF-8, or what a byte-order mark says.
    pub encoding: Option<String>,
    /// Whether the first row of a table of edges names its columns.
    pub header: Option<bool>,
    /// The character between the cells of a table of edges. A space stands for any run of spaces and tabs.
    pub delimiter: Option<char>,
    /// Reads `1,234` in a table as a fraction, where it could also be a thousand and more.
    pub decimal_comma: bool,
    /// The sheet of a workbook, by name or by position from 1.
    pub sheet: Option<String>,
    /// The sheet that has the nodes: in the workbook of `nodes`, or else in the graph's own.
    pub nodes_sheet: Option<String>,
    /// The columns that [`read_vectors`](super::read_vectors) takes, or the array of an `.npz`. `pixel*` stands for
    /// all that start so, and `a..b` for those from `a` to `b`.
    pub vector_columns: Vec<String>,
    /// The only attributes that a scene can use. A columnar file's others are not read.
    #[serde(skip)]
    pub(crate) needed_on_nodes: Option<NeededColumns>,
    #[serde(skip)]
    pub(crate) needed_on_edges: Option<NeededColumns>,
    /// Where its paths lead.
    #[serde(skip)]
    pub(crate) files: Files,
}

/// A builder method for each field. One that is given `as` a type takes whatever converts to that.
macro_rules! setters {
    ($($field:ident: $kind:ty $(as $stored:ty)?),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $kind) -> Self {
            $(let $field: $stored = $field.into();)?
            self.$field = $field.into();
            self
        }
    )*};
}

impl ReadOptions {
    setters!(format: Format, directed: bool, header: bool, delimiter: char, weights_are: WeightKind);
    setters!(merge_edges: bool, no_weights: bool, decimal_comma: bool, nodes: impl Into<PathBuf> as PathBuf);
    setters!(source_column: impl Into<String> as String, target_column: impl Into<String> as String);
    setters!(two_mode: bool, nodes_are: impl Into<String> as String);
    setters!(weight: impl Into<String> as String, encoding: impl Into<String> as String);
    setters!(sheet: impl Into<String> as String, nodes_sheet: impl Into<String> as String);

    /// Sets [`vector_columns`](field@Self::vector_columns).
    #[must_use]
    pub fn vector_columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { vector_columns: names.into_iter().map(Into::into).collect(), ..self }
    }
}

/// How to write a graph or its node table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The format, in place of the one that the extension names. A stream gets CSV without it.
    pub format: Option<Format>,
    /// Puts `'` before a CSV or TSV cell that a spreadsheet would run as a formula. On by default; reading undoes it.
    pub formula_guard: bool,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { format: None, formula_guard: true }
    }
}

impl WriteOptions {
    setters!(format: Format, formula_guard: bool);
}
