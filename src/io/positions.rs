//! Node positions from a file.

use std::borrow::Cow;
use std::path::Path;

use super::container::Container;
use super::coordinates::{self, AXES};
use super::source::TypedSource;
use super::table::{NodeTable, TypedTable};
use super::{Format, ReadOptions, Source, csv, excerpt, input, read};
use crate::graph::Interner;
use crate::message::message;
use crate::{Column, Error, Graph, Result};

/// A position for each node of a graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Positions {
    /// 3 if there is a `z` that is not always 0, else 2.
    pub dimensions: usize,
    /// `[x, y, z]` by node index, with `z` 0 in two dimensions. All three are NaN for a node without a position.
    pub points: Vec<[f32; 3]>,
    /// The same as they were given.
    pub(crate) exact: Vec<[f64; 3]>,
    /// The number of nodes without a position.
    pub missing: usize,
    /// The number of ids in the file that the graph does not have.
    pub unknown: usize,
}

impl Positions {
    /// The positions in a graph's own numeric `x`, `y` and `z` columns, where a file such as GEXF puts them.
    ///
    /// Nodes that are all at one point have none: that is how several tools write a graph without a layout.
    pub fn from_columns(graph: &Graph) -> Option<Self> {
        let axes = axes_of(graph);
        let positions = axes[0].and(axes[1]).map(|_| Self::gather(axes, 0..graph.node_count(), 0))?;
        let is_one_point = matches!(&positions.exact[..], [first, others @ ..]
            if !others.is_empty() && others.iter().all(|point| point == first));
        (!is_one_point).then_some(positions)
    }

    /// Takes each node's position from its row of the columns.
    fn gather(axes: [Option<&Column>; 3], rows: impl Iterator<Item = usize>, unknown: usize) -> Self {
        let point = |row| {
            let [x, y, z] = axes.map(|axis| axis?.number(row).filter(|&value| (value as f32).is_finite()));
            x.zip(y).map_or([f64::NAN; 3], |(x, y)| [x, y, z.unwrap_or(0.0)])
        };
        let exact: Vec<[f64; 3]> = rows.map(point).collect();
        let points: Vec<[f32; 3]> = exact.iter().map(|point| point.map(|value| value as f32)).collect();
        let dimensions = if points.iter().any(|point| point[2].abs() > 0.0) { 3 } else { 2 };
        Self { dimensions, missing: points.iter().filter(|point| point[0].is_nan()).count(), points, exact, unknown }
    }

    fn join<'a>(graph: &Graph, axes: [Option<&Column>; 3], ids: impl Iterator<Item = Cow<'a, str>>) -> Self {
        let (mut rows, mut unknown) = (vec![usize::MAX; graph.node_count()], 0);
        for (row, id) in ids.enumerate() {
            match graph.index_of(&id) {
                Some(node) => rows[node as usize] = row,
                // A row that has the node's id counts before one that has its label.
                None => match graph.find_node(&id) {
                    Some(node) if rows[node as usize] == usize::MAX => rows[node as usize] = row,
                    Some(_) => {}
                    None => unknown += 1,
                },
            }
        }
        Self::gather(axes, rows.into_iter(), unknown)
    }
}

/// The numeric columns `x`, `y` and `z`, or else those of these names in capitals.
fn axes_of(graph: &Graph) -> [Option<&Column>; 3] {
    let numeric = |name| graph.column(name).filter(|column| column.is_numeric());
    AXES.map(|names| names.into_iter().find_map(numeric))
}

/// Quotes the row at fault, which names its node.
fn with_row(mut error: Error, source: &Source) -> Error {
    if let Error::Parse { line: Some(line), reason, .. } = &mut error
        && let Some(row) = source.text().lines().nth((*line as usize).saturating_sub(1))
    {
        *reason = message!("{}; the row is {}", reason.clone(), excerpt(row));
    }
    error
}

/// Reads positions for the nodes of `graph`, by id or unique label, from an `id,x,y[,z]` table or a graph file.
///
/// Of the options, only the encoding and the decimal comma apply.
pub fn read_positions(path: impl AsRef<Path>, graph: &Graph, options: &ReadOptions) -> Result<Positions> {
    let mut container = Container::open(&options.files, path.as_ref(), None)?;
    let path = input::name_of(path.as_ref());
    let of_table = |(ids, columns): (Interner, Vec<Column>)| {
        Positions::join(graph, [0, 1, 2].map(|axis| columns.get(axis)), ids.iter().map(Into::into))
    };
    let of_text = |source: &Source| {
        csv::node_table(source, graph, None)
            .and_then(|mut table| NodeTable::coordinates(source, &mut table, graph, options))
            .map_err(|error| with_row(error, source))
    };
    let table = match &mut container {
        Container::Text(bytes) => {
            let source = Source::decode(path, bytes, options.encoding.as_deref())?;
            (read::format_of(&source, false)? == Format::EdgeList).then(|| of_text(&source))
        }
        #[cfg(feature = "xlsx")]
        Container::Workbook(workbook) => Some(of_text(&workbook.position_sheet(path)?)),
        Container::Columns(_, columns) => {
            let is_needed =
                |name: &str| ["x", "y", "z", "label", "name"].iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
            let mut table = TypedTable::new(&**columns, columns.names().into_iter().map(is_needed).collect())?;
            Some(NodeTable::coordinates(&TypedSource::new(path), &mut table, graph, options))
        }
        _ => None,
    };
    let positions = match table {
        Some(table) => of_table(table?),
        None => {
            let options =
                ReadOptions { encoding: options.encoding.clone(), no_weights: true, ..ReadOptions::default() };
            let (_, other, _) = read::parse(&mut container, path, &options)?;
            let other = coordinates::make_numeric(other, path)?;

            // Several formats number the nodes, and have their names as labels.
            match other.column("label").filter(|_| other.ids().all(|id| graph.find_node(&id).is_none())) {
                Some(labels) => Positions::join(graph, axes_of(&other), labels.cells()),
                None => Positions::join(graph, axes_of(&other), other.ids()),
            }
        }
    };
    if positions.missing == graph.node_count() && graph.node_count() > 0 {
        let reason = format!("it gives no node of the graph an x and a y; the graph's ids are like {:?}", graph.id(0));
        return Err(Error::parse(path, None, reason));
    }
    Ok(positions)
}
