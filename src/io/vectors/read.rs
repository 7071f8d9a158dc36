//! Reading vectors, whatever their format, and making a node of each.

use std::path::Path;

use super::words::WordVectors;
use super::{records, text, typed};
use crate::io::builder::ReadNotes;
use crate::io::container::Container;
use crate::io::input::{self, Data};
use crate::io::matrix::Matrix;
use crate::io::node_file::{NodeJoin, Nodes};
use crate::io::npy_array::Header;
use crate::io::source::TypedSource;
use crate::io::summary::summarize;
use crate::io::table::by_rows::{RowTable, distinct_ids, is_unnamed, with_ids};
use crate::io::table::key::is_id_name;
use crate::io::{Format, Origin, ReadOptions, Source, Summary, coordinates};
use crate::message::{Message, message, option};
use crate::{Error, Graph, Result};

/// A vector for each node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vectors {
    /// The coordinates, row by row. All are finite.
    pub values: Vec<f32>,
    /// The length of each vector.
    pub dimensions: usize,
    /// What has been subtracted from each vector, if they were centred. Queries must lose the same.
    pub origin: Option<Vec<f64>>,
    /// A node for each row, in order, with its id and its attributes. There are no edges.
    pub nodes: Graph,
    /// Which columns were taken, and whatever was skipped.
    pub notes: Vec<Message>,
    format: Format,
}

impl Vectors {
    /// The account of the graph that joins them, in which no edge repeats.
    pub(crate) fn summary(self, graph: &Graph) -> Result<Summary> {
        let notes = ReadNotes { messages: self.notes, duplicate_edges: Some(0), ..ReadNotes::default() };
        summarize(Some(self.format), graph, notes)
    }
}

/// Reads the rows of a `.npy` or `.npz` matrix, or a table's column of lists, or its numeric columns.
///
/// A table's other columns become attributes. Rows are numbered from 0 unless it has a column of ids. The table of
/// [`ReadOptions::nodes`](field@ReadOptions::nodes) is joined by its ids, or else row by row.
///
/// `center` subtracts each column's median from values that have more digits than `f32`, before they lose them. That
/// keeps the Euclidean distances between points that are far from the origin.
///
/// ```no_run
/// use springfield::io::{self, ReadOptions};
///
/// let vectors = io::read_vectors("vectors.npy", &ReadOptions::default().nodes("labels.csv"), true)?;
/// assert_eq!(vectors.values.len(), vectors.nodes.node_count() * vectors.dimensions);
/// # Ok::<(), springfield::Error>(())
/// ```
pub fn read_vectors(path: impl AsRef<Path>, options: &ReadOptions, center: bool) -> Result<Vectors> {
    read(
        Container::open(&options.files, path.as_ref(), options.format)?,
        input::name_of(path.as_ref()),
        options,
        center,
    )
}

#[cfg(feature = "arrow")]
impl Vectors {
    /// The vectors in these batches, by the rules of [`read_vectors`]. Needs the feature `arrow`.
    pub fn from_arrow(
        schema: arrow_schema::SchemaRef,
        batches: Vec<arrow_array::RecordBatch>,
        options: &ReadOptions,
        center: bool,
    ) -> Result<Self> {
        let frame = crate::io::columnar::frame_of(schema, batches)?;
        read(Container::Columns(crate::io::Format::Arrow, Box::new(frame)), Path::new("the table"), options, center)
    }
}

fn read(mut container: Container, path: &Path, options: &ReadOptions, center: bool) -> Result<Vectors> {
    let mut notes = Vec::new();
    container.check_options(path, options)?;
    refuse_edge_options(path, options)?;
    let mut format = container.format();
    let source = TypedSource::new(path);
    let of_array = |matrix: Matrix| {
        let rows = matrix.values.len() / matrix.columns.max(1);
        (matrix, RowTable { columns: Vec::new(), rows })
    };
    let read_array = |data: &Data| Header::read(data)?.read_matrix(data, center).map(of_array);
    let (matrix, table) = match &mut container {
        Container::Text(bytes) => {
            let source = Source::decode(path, bytes, options.encoding.as_deref())?;
            refuse_graph_formats(&source, options)?;
            if let Some(words) = WordVectors::find(&source, options) {
                words.read(&source, center, &mut notes)?
            } else if records::is_json(source.text()) {
                format = Format::Json;
                typed::read(path, &records::read(&source)?, options, center, &mut notes)?
            } else {
                text::read(&source, options, center, &mut notes)?
            }
        }
        Container::Npy(_) if !options.vector_columns.is_empty() => {
            let reason = message!("an array's columns have no names, so {} does not apply", option("vector_columns"));
            return Err(source.fault(reason));
        }
        Container::Npy(data) => read_array(data)?,
        #[cfg(feature = "npz")]
        Container::Npz(npz) if npz.is_sparse() => of_array(npz.sparse_as_dense(center)?),
        #[cfg(feature = "npz")]
        Container::Npz(npz) => {
            let (matrix, RowTable { rows, .. }) = read_array(&npz.matrix(&options.vector_columns, &mut notes)?)?;
            (matrix, RowTable { columns: npz.columns(rows)?, rows })
        }
        #[cfg(feature = "xlsx")]
        Container::Workbook(workbook) => text::read(&workbook.main_sheet(path, options)?, options, center, &mut notes)?,
        Container::Columns(_, columns) => typed::read(path, &**columns, options, center, &mut notes)?,
    };
    if matrix.values.is_empty() {
        return Err(source.fault("there are no vectors, or they have no values"));
    } else if let Some(index) = matrix.first_gap() {
        let reason =
            format!("value {} of the vector is missing, or not finite in single precision", index % matrix.columns);
        return Err(source.error_at(index / matrix.columns + 1, reason));
    }
    let nodes = nodes_of(table, &mut notes)?;
    let nodes = NodeJoin { nodes: Nodes::Rows, options, notes: &mut notes }.join(nodes, Some(container), path)?;
    Ok(Vectors {
        values: matrix.values,
        dimensions: matrix.columns,
        origin: matrix.origin,
        nodes: coordinates::make_numeric(nodes, path)?,
        notes,
        format,
    })
}

fn refuse_graph_formats(source: &Source, options: &ReadOptions) -> Result<()> {
    use Format::*;
    let name = match options.format.or_else(|| Format::of_extension(source.path)) {
        Some(format @ (GraphMl | Gexf | Gml | Dot | Xgmml | Pajek | MatrixMarket | Gdf | Dl | Sif | Lgl | Dimacs)) => {
            format.to_string()
        }
        _ if source.text().starts_with("<?xml") => "XML".to_owned(),
        _ => return Ok(()),
    };
    Err(source.fault(format!("vectors are not read from the format {name}; save them as a table or an array")))
}

fn refuse_edge_options(path: &Path, options: &ReadOptions) -> Result<()> {
    let for_edges = [
        ("directed", options.directed == Some(true)),
        ("source_column", options.source_column.is_some()),
        ("target_column", options.target_column.is_some()),
        ("two_mode", options.two_mode),
        ("weight", options.weight.is_some()),
        ("weights_are", options.weights_are.is_some()),
        ("merge_edges", options.merge_edges),
    ];
    let Some((name, _)) = for_edges.into_iter().find(|&(_, is_given)| is_given) else { return Ok(()) };
    Err(Error::parse(
        path,
        None,
        message!("it is read as vectors and not as edges, so {} does not apply", option(name)),
    ))
}

/// The ids are the column `id`, or the text that pandas and R have as the names of the rows.
fn nodes_of(mut table: RowTable, notes: &mut Vec<Message>) -> Result<Graph> {
    let mut graph = Graph::undirected(table.rows, [])?;
    let named = table.columns.iter().position(|(name, _)| is_id_name(name));
    let unnamed = || table.columns.iter().position(|(name, column)| is_unnamed(name) && !column.is_numeric());
    if let Some(key) = named.or_else(unnamed) {
        match distinct_ids(&table.columns[key].1) {
            Some(ids) => graph = with_ids(graph, ids, &table.columns.remove(key).1),
            None => notes.push("the table's ids repeat or have gaps, so the rows are numbered from 0".into()),
        }
    }
    table.add_to(graph, None, notes)
}
