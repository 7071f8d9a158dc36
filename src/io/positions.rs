//! Node positions from a file.

use std::path::Path;

use super::builder::GraphBuilder;
use super::input;
use super::source::{Source, excerpt};
use super::table::{NodeTable, is_missing};
use super::{Format, ReadOptions, detect, read};
use crate::graph::{CellType, TextList};
use crate::message::message;
use crate::{Column, Error, Graph, Result};

const AXES: [[&str; 2]; 3] = [["x", "X"], ["y", "Y"], ["z", "Z"]];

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

    fn join<'a>(
        graph: &Graph,
        axes: [Option<&Column>; 3],
        ids: impl Iterator<Item = std::borrow::Cow<'a, str>>,
    ) -> Self {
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

/// Makes numbers of coordinates that are text, and refuses one that single precision cannot hold.
pub(super) fn settle(mut graph: Graph, path: &Path) -> Result<Graph> {
    let axes = AXES.map(|names| names.into_iter().find_map(|name| Some((name, as_numbers(graph.column(name)?)?))));
    if axes[..2].iter().any(Option::is_none) {
        return Ok(graph);
    }
    for (name, column) in axes.into_iter().flatten() {
        // A number past double precision too has left its column text.
        let number = |node: usize| column.number(node).or_else(|| column.text(node)?.parse().ok());
        if let Some(node) = (0..column.len()).find(|&node| number(node).is_some_and(|it| (it as f32).is_infinite())) {
            let (id, cell) = (excerpt(&graph.id(node as u32)), column.text(node).unwrap_or_default());
            let reason = format!("the node {id} has {name} = {cell}, which is past the range of single precision");
            return Err(Error::parse(path, None, reason));
        }
        graph = graph.with_column(name, column)?;
    }
    Ok(graph)
}

/// The column with its cells as numbers, if each is one or is missing.
fn as_numbers(column: &Column) -> Option<Column> {
    if column.is_numeric() {
        return Some(column.clone());
    }
    let cell = |row: usize| match column.text(row).as_deref().map_or("", str::trim) {
        cell if is_missing(cell) => Some(String::new()),
        cell => cell.parse::<f64>().is_ok().then(|| cell.to_owned()),
    };
    let cells: TextList = (0..column.len()).map(cell).collect::<Option<_>>()?;
    let has_numbers = cells.iter().any(|cell| !cell.is_empty());
    has_numbers.then(|| Column::from_file(cells, Some(CellType::Real)))
}

/// A `y` from a program in which it grows downwards, negated digit for digit.
pub(super) fn upright(builder: &mut GraphBuilder, y: &str) -> String {
    builder.note("y points down in this file and up here, so its sign is changed");
    let y = y.trim();
    match y.strip_prefix('-') {
        _ if !y.parse::<f64>().is_ok_and(|y| y.abs() > 0.0) => y.to_owned(),
        Some(positive) => positive.to_owned(),
        None => format!("-{}", y.trim_start_matches('+')),
    }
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

/// Reads positions for the nodes of `graph`, by id or unique label, from an `id,x,y[,z]` table or from a graph file that has some.
///
/// Of the options, only the encoding and the decimal comma apply.
pub fn read_positions(path: impl AsRef<Path>, graph: &Graph, options: &ReadOptions) -> Result<Positions> {
    let bytes = input::load(path.as_ref())?;
    let path = input::name_of(path.as_ref());
    let source = Source::decode(path, &bytes, options.encoding.as_deref())?;
    let positions = if detect::format_of(&source, false)? == Format::EdgeList {
        let (ids, columns) =
            NodeTable::coordinates(&source, graph, options).map_err(|error| with_row(error, &source))?;
        let axes = [0, 1, 2].map(|axis| columns.get(axis));
        Positions::join(graph, axes, (0..ids.len() as u32).map(|row| ids.get(row).into()))
    } else {
        let options = ReadOptions { encoding: options.encoding.clone(), no_weights: true, ..ReadOptions::default() };
        let (_, other, _) = read::parse(&bytes, path, &options)?;
        let other = settle(other, path)?;
        let ids = || (0..other.node_count() as u32).map(|node| other.id(node));
        // Several formats number the nodes, and have their names as labels.
        match other.column("label").filter(|_| ids().all(|id| graph.find_node(&id).is_none())) {
            Some(labels) => Positions::join(
                graph,
                axes_of(&other),
                (0..labels.len()).map(|row| labels.text(row).unwrap_or_default()),
            ),
            None => Positions::join(graph, axes_of(&other), ids()),
        }
    };
    if positions.missing == graph.node_count() && graph.node_count() > 0 {
        let reason = format!("it gives no node of the graph an x and a y; the graph's ids are like {:?}", graph.id(0));
        return Err(Error::parse(path, None, reason));
    }
    Ok(positions)
}
