//! Node positions from a file.

use std::path::Path;

use super::input;
use super::source::Source;
use super::table::NodeTable;
use super::{Format, ReadOptions, detect, read};
use crate::{Column, Error, Graph, Result};

/// A position for each node of a graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Positions {
    /// 3 if there is a `z` that is not always 0, else 2.
    pub dimensions: usize,
    /// `[x, y, z]` by node index, with `z` 0 in two dimensions. All three are NaN for a node without a position.
    pub points: Vec<[f32; 3]>,
    /// The number of nodes without a position.
    pub missing: usize,
    /// The number of ids in the file that the graph does not have.
    pub unknown: usize,
}

impl Positions {
    /// The positions in a graph's own numeric `x`, `y` and `z` columns, where a file such as GEXF puts them.
    pub fn from_columns(graph: &Graph) -> Option<Self> {
        let axes = axes_of(graph);
        axes[0].and(axes[1]).map(|_| Self::gather(axes, 0..graph.node_count(), 0))
    }

    /// Takes each node's position from its row of the columns.
    fn gather(axes: [Option<&Column>; 3], rows: impl Iterator<Item = usize>, unknown: usize) -> Self {
        let point = |row| {
            let [x, y, z] =
                axes.map(|axis| axis?.number(row).map(|value| value as f32).filter(|value| value.is_finite()));
            x.zip(y).map_or([f32::NAN; 3], |(x, y)| [x, y, z.unwrap_or(0.0)])
        };
        let points: Vec<[f32; 3]> = rows.map(point).collect();
        let dimensions = if points.iter().any(|point| point[2].abs() > 0.0) { 3 } else { 2 };
        Self { dimensions, missing: points.iter().filter(|point| point[0].is_nan()).count(), points, unknown }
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
                None => unknown += 1,
            }
        }
        Self::gather(axes, rows.into_iter(), unknown)
    }
}

/// The numeric columns `x`, `y` and `z`, or else those of these names in capitals.
fn axes_of(graph: &Graph) -> [Option<&Column>; 3] {
    let numeric = |name| graph.column(name).filter(|column| column.is_numeric());
    [["x", "X"], ["y", "Y"], ["z", "Z"]].map(|names| names.into_iter().find_map(numeric))
}

/// Reads positions for the nodes of `graph`, by id, from an `id,x,y[,z]` table or from a graph file that has some.
///
/// Of the options, only the encoding and the decimal comma apply.
pub fn read_positions(path: impl AsRef<Path>, graph: &Graph, options: &ReadOptions) -> Result<Positions> {
    let bytes = input::load(path.as_ref())?;
    let path = input::name_of(path.as_ref());
    let source = Source::decode(path, &bytes, options.encoding.as_deref())?;
    let positions = if detect::format_of(&source)? == Format::EdgeList {
        let (ids, columns) = NodeTable::coordinates(&source, graph, options)?;
        let axes = [0, 1, 2].map(|axis| columns.get(axis));
        Positions::join(graph, axes, (0..ids.len() as u32).map(|row| ids.get(row).into()))
    } else {
        let options = ReadOptions { encoding: options.encoding.clone(), no_weights: true, ..ReadOptions::default() };
        let (_, other, _) = read::parse(&bytes, path, &options)?;
        Positions::join(graph, axes_of(&other), (0..other.node_count() as u32).map(|node| other.id(node)))
    };
    if positions.missing == graph.node_count() && graph.node_count() > 0 {
        let reason = format!("it gives no node of the graph an x and a y; the graph's ids are like {:?}", graph.id(0));
        return Err(Error::parse(path, None, reason));
    }
    Ok(positions)
}
