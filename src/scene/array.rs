//! Where a scene's arrays come from.

use std::path::{Path, PathBuf};

use super::graph::{Graphs, Origin, beside, graph_of, with_graph};
use super::positions::packed;
use super::report::{Event, Observer};
use crate::error::unknown;
use crate::graph::Random;
use crate::io::{self, Files, Positions, ReadOptions};
use crate::message::{message, option};
use crate::ron_text::{Call, Fault, Parsed, Record};
use crate::schedule::Array;
use crate::{Error, Graph, Result};

const KINDS: [&str; 6] = ["File", "Vector", "Matrix", "Random", "Positions", "Column"];
/// A random array of more elements is over 4 GiB, the largest buffer of most devices.
const MOST_RANDOM: usize = 1 << 30;

/// One entry of a scene's `arrays`.
#[derive(Clone)]
pub(crate) enum ArraySource {
    /// A `.npy` file.
    File(PathBuf),
    Values(Array),
    /// Uniform from -1 to 1.
    Random {
        shape: [usize; 2],
        seed: u64,
    },
    /// From a file, by id, or else from the graph's own `x`, `y` and `z`.
    Positions {
        graph: usize,
        path: Option<PathBuf>,
    },
    Column {
        graph: usize,
        name: String,
    },
}

impl ArraySource {
    pub(super) fn parse<'a>(text: &'a str, folder: &Path, graphs: &Graphs) -> Parsed<'a, Self> {
        let mut record = Record::parse(text)?;
        let source = match record.name {
            "File" => Self::File(beside(folder, record.required("path")?)),
            "Vector" => Self::Values(Array::vector(record.required("values")?)),
            "Matrix" => {
                let rows: Vec<Vec<f32>> = record.required("rows")?;
                let columns = rows.first().map_or(1, Vec::len);
                if rows.iter().any(|row| row.len() != columns) {
                    return Err(record.blame(Error::invalid("rows", "they must all have the same length")));
                }
                Self::Values(Array::matrix(rows.concat(), columns).map_err(|error| record.blame(error))?)
            }
            "Random" => {
                let shape = [record.required("rows")?, record.optional("columns")?.unwrap_or(1)];
                check_random(shape).map_err(|error| record.blame(error))?;
                Self::Random { shape, seed: record.optional("seed")?.unwrap_or(Origin::SEED) }
            }
            "Positions" => Self::Positions {
                graph: graph_of(&mut record, graphs)?,
                path: record.optional("path")?.map(|path| beside(folder, path)),
            },
            "Column" => Self::Column { graph: graph_of(&mut record, graphs)?, name: record.required("name")? },
            name => return Err(Fault::unknown(name, "kind of array", name, KINDS)),
        };
        record.finish().map(|()| source)
    }

    pub(super) fn print(&self, graphs: &Graphs) -> Call {
        match self {
            Self::File(path) => Call::new("File").field("path", path),
            Self::Values(array) if array.columns() == 1 => Call::new("Vector").field("values", &array.values()),
            Self::Values(array) => {
                Call::new("Matrix").field("rows", &array.values().chunks(array.columns()).collect::<Vec<_>>())
            }
            Self::Random { shape: [rows, columns], seed } => {
                Call::new("Random").field("rows", rows).field("columns", columns).field("seed", seed)
            }
            Self::Positions { graph, path } => with_graph(Call::new("Positions"), graphs, *graph).some("path", path),
            Self::Column { graph, name } => with_graph(Call::new("Column"), graphs, *graph).field("name", name),
        }
    }

    /// The array and, if it is one of positions, those with all their digits.
    pub(super) fn load(
        &self,
        sources: &Graphs,
        inputs: &Files,
        graphs: &[Graph],
        observer: Observer,
    ) -> Result<(Array, Vec<[f64; 3]>)> {
        let array = match self {
            Self::File(path) => {
                let array = io::read_npy(path)?;
                Array::matrix(array.values, array.shape.get(1).copied().unwrap_or(1))
            }
            Self::Values(array) => Ok(array.clone()),
            Self::Random { shape: [rows, columns], seed } => {
                let mut random = Random::new(*seed);
                Array::matrix((0..rows * columns).map(|_| (2.0 * random.unit() - 1.0) as f32).collect(), *columns)
            }
            Self::Positions { graph, path } => {
                let positions = positions_of(&graphs[*graph], &sources[*graph].1.origin, inputs, path.as_deref())?;
                let (missing, unknown) = (positions.missing, positions.unknown);
                if missing > 0 {
                    observer(Event::Note(&message!(
                        "nodes without a position start beside their neighbours: {missing}"
                    )));
                }
                if unknown > 0 {
                    observer(Event::Note(&message!("positions of ids that the graph lacks are not used: {unknown}")));
                }
                return Ok((packed(&positions)?, positions.exact));
            }
            Self::Column { graph, name } => column(&graphs[*graph], name),
        };
        Ok((array?, Vec::new()))
    }
}

fn check_random([rows, columns]: [usize; 2]) -> Result<()> {
    match rows.saturating_mul(columns) {
        _ if columns == 0 => Err(Error::invalid("columns", "there must be at least one")),
        0..=MOST_RANDOM => Ok(()),
        _ => Err(Error::invalid("rows", format!("{rows} x {columns} is over the limit of {MOST_RANDOM} elements"))),
    }
}

/// Those in the file at `path`, or without one the graph's own.
pub(crate) fn positions_of(graph: &Graph, origin: &Origin, inputs: &Files, path: Option<&Path>) -> Result<Positions> {
    match (path, origin) {
        (Some(path), Origin::File { options, .. }) => io::read_positions(path, graph, options),
        (Some(path), _) => {
            io::read_positions(path, graph, &ReadOptions { files: inputs.clone(), ..ReadOptions::default() })
        }
        (None, _) => Positions::from_columns(graph).ok_or_else(|| {
            Error::invalid(
                "positions",
                message!("the graph has no x and y of its own; name a file with {}", option("path")),
            )
        }),
    }
}

fn column(graph: &Graph, name: &str) -> Result<Array> {
    let names = graph.columns().map(|(name, _)| name);
    let column = graph.column(name).ok_or_else(|| Error::invalid("array", unknown("node column", name, names)))?;
    let number = |node: usize| {
        let missing = || format!("node {} has no number in the column `{name}`", graph.id(node as u32));
        column.number(node).map(|value| value as f32).ok_or_else(|| Error::invalid("array", missing()))
    };
    (0..graph.node_count()).map(number).collect::<Result<_>>().map(Array::vector)
}
