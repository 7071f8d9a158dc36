//! Reading a graph, whatever its format.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::builder::{GraphBuilder, ReadNotes};
use super::container::Container;
use super::formats::{
    adjacency_list, dimacs, dl, dot, gdf, gexf, gml, graphml, json, lgl, matrix_market, metis, npy, pajek, sif, xgmml,
    xml,
};
use super::input::{self, Data};
use super::node_file::{NodeJoin, Nodes};
use super::npy_array::Array;
use super::output::Compression;
use super::source::{Origin, Source, TypedSource, excerpt};
use super::summary::summarize;
use super::table::{self, NodeTable, TypedTable};
use super::{Format, ReadOptions, Summary, coordinates, csv};
use crate::graph::parse_number;
use crate::message::{Message, message, option};
use crate::{Column, Error, Graph, Result, Table};

const NODE_TABLE: &str = "the node table";

/// A graph and the account of how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The graph.
    pub graph: Graph,
    /// Counts, the columns taken, and anything that the user should know.
    pub summary: Summary,
}

/// Reads a graph file, compressed or not, or a folder of Parquet or Arrow files. The path `-` is standard input.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let path = path.as_ref();
    if options.format == Some(Format::Ldbc) && path == Path::new("-") {
        return Err(Error::invalid_option("format", "LDBC is two files, so give the path of the `.e` one"));
    }
    let container = Container::open(&options.files, path, options.format)?;
    load(container, input::name_of(path), ldbc_vertices(path, options).as_deref(), options)
}

/// Reads a graph from a stream, compressed or not. Messages call it `name`.
///
/// ```
/// use springfield::io::{self, ReadOptions};
///
/// let table = "from,to,km\nRome,Pisa,360\nPisa,Lucca,20\n";
/// let loaded = io::read_from(table.as_bytes(), "roads", &ReadOptions::default().directed(false).weight("km"))?;
/// assert_eq!(loaded.graph.id(2), "Lucca");
/// assert_eq!(loaded.graph.weights(), Some(&[360.0, 20.0][..]));
/// # Ok::<(), springfield::Error>(())
/// ```
pub fn read_from(reader: impl Read, name: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    load(Container::of(Data::from_stream(reader, name.as_ref())?, options.format)?, name.as_ref(), None, options)
}

impl Graph {
    /// The graph of a table of edges, joined to a table of nodes if there is one.
    ///
    /// The names and cells of the columns tell the ends, the weights and the direction, by the very rules that read
    /// a CSV file, and `options` override them. Every other column is kept with its type.
    ///
    /// ```
    /// use springfield::io::ReadOptions;
    /// use springfield::{Column, Graph, Table};
    ///
    /// let roads = Table::new([
    ///     ("from", Column::from_text(["Rome", "Pisa"])),
    ///     ("to", Column::from_text(["Pisa", "Lucca"])),
    ///     ("distance", Column::from_integers([360, 20])),
    /// ])?;
    /// let graph = Graph::from_tables(&roads, None, &ReadOptions::default().directed(false))?.graph;
    /// assert_eq!((graph.id(2).as_ref(), graph.weights()), ("Lucca", Some(&[360.0, 20.0][..])));
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub fn from_tables(edges: &Table, nodes: Option<&Table>, options: &ReadOptions) -> Result<Loaded> {
        let [edge_name, node_name] = ["the edge table", NODE_TABLE].map(Path::new);
        let source = TypedSource::new(edge_name);
        check_options(options)?;
        if options.format.is_some()
            || options.header.is_some()
            || options.delimiter.is_some()
            || options.sheet.is_some()
        {
            return Err(source
                .fault("it is not a file, so options for a format, a sheet, a header or a delimiter do not apply"));
        }
        let mut builder = GraphBuilder::new(&source, options);
        table::read_typed_edges(&mut builder, edges)?;
        let (mut graph, mut notes) = builder.finish()?;
        notes.messages.extend(suggest_weights(&graph, &notes, options));
        if let Some(nodes) = nodes {
            graph = graph.join_nodes(nodes, options, &mut notes.messages)?;
        }
        finish(None, graph, notes, (None, node_name), options)
    }

    /// Joins a table of nodes by id, as [`from_tables`](Self::from_tables) does, and adds to `notes`. The nodes get the
    /// table's order.
    pub fn join_nodes(self, nodes: &Table, options: &ReadOptions, notes: &mut Vec<Message>) -> Result<Self> {
        let name = Path::new(NODE_TABLE);
        let (source, mut nodes) = (TypedSource::new(name), TypedTable::new(nodes, vec![true; nodes.columns().len()])?);
        NodeTable::read(name, &source, &mut nodes, &self, options)?.join(self, notes)
    }
}

/// The `.v` file that goes with an LDBC `.e` file. Either may be compressed.
pub(crate) fn ldbc_vertices(edges: &Path, options: &ReadOptions) -> Option<PathBuf> {
    let edges = Compression::strip(edges);
    let found =
        ["v", "v.gz", "v.zst"].map(|end| edges.with_extension(end)).into_iter().find(|path| options.files.has(path));
    match options.format {
        Some(Format::Ldbc) => Some(found.unwrap_or_else(|| edges.with_extension("v"))),
        _ => found.filter(|_| edges.extension().is_some_and(|end| end == "e")),
    }
}

fn check_options(options: &ReadOptions) -> Result<()> {
    if options.no_weights && options.weight.is_some() {
        let reason = message!("{} and {} contradict each other", option("weight"), option("no_weights"));
        return Err(Error::invalid("weight", reason));
    }
    let reason =
        || message!("only vectors have such columns; pass {} to read the file as vectors", option("neighbors").is(15));
    if options.vector_columns.is_empty() { Ok(()) } else { Err(Error::invalid("vector_columns", reason())) }
}

fn load(mut container: Container, path: &Path, vertices: Option<&Path>, options: &ReadOptions) -> Result<Loaded> {
    check_options(options)?;
    container.check_options(path, options)?;
    let (mut format, mut graph, mut notes) = parse(&mut container, path, options)?;
    let is_table = matches!(format, Format::Csv | Format::Xlsx) || format.is_columnar();
    notes.messages.extend(suggest_weights(&graph, &notes, options).filter(|_| is_table));
    if let Some(vertices) = vertices {
        let bytes = options.files.open(vertices)?.into_bytes()?;
        let source = Source::decode(vertices, &bytes, options.encoding.as_deref())?;
        let mut join = NodeJoin { nodes: Nodes::Named, options, notes: &mut notes.messages };
        (graph, format) = (join.join_text(graph, &source, Some(false))?, Format::Ldbc);
    }
    // Only a workbook has more to give.
    let container = Some(container).filter(|_| format == Format::Xlsx);
    finish(Some(format), graph, notes, (container, path), options)
}

/// Joins the table of nodes, and looks over the node columns, which so far came from `path`.
fn finish(
    format: Option<Format>,
    graph: Graph,
    mut notes: ReadNotes,
    (container, path): (Option<Container>, &Path),
    options: &ReadOptions,
) -> Result<Loaded> {
    let nodes = if format == Some(Format::Npz) { Nodes::Rows } else { Nodes::Named };
    let mut graph = NodeJoin { nodes, options, notes: &mut notes.messages }.join(graph, container, path)?;
    if options.two_mode {
        graph = table::two_mode::with_modes(graph, path)?;
    }
    let graph = coordinates::make_numeric(graph, options.nodes.as_deref().map_or(path, input::name_of))?;
    notes.messages.extend(graph.columns().filter_map(|(name, column)| why_text(name, column)));
    Ok(Loaded { summary: summarize(format, &graph, notes)?, graph })
}

pub(super) fn parse(
    container: &mut Container,
    path: &Path,
    options: &ReadOptions,
) -> Result<(Format, Graph, ReadNotes)> {
    let source = TypedSource::new(path);
    let mut builder = GraphBuilder::new(&source, options);
    let format = match container {
        Container::Text(bytes) => return parse_text(bytes, path, options),
        #[cfg(feature = "xlsx")]
        Container::Workbook(workbook) => {
            let source = workbook.main_sheet(path, options)?;
            let mut builder = GraphBuilder::new(&source, options);
            builder.notes.messages.extend(source.notes());
            csv::read_edges(&mut builder)?;
            return builder.finish().map(|(graph, notes)| (Format::Xlsx, graph, notes));
        }
        Container::Columns(_, columns) if columns.names().is_empty() => return Err(source.fault("it has no columns")),
        Container::Columns(format, columns) => {
            table::read_typed_edges(&mut builder, &**columns)?;
            return builder.finish().map(|(graph, notes)| (*format, graph, notes));
        }
        Container::Npy(data) => {
            let format = check_table_options(Format::Npy, path, options)?;
            npy::read(&mut builder, &Array::read(data.take())?).map(|()| format)?
        }
        #[cfg(feature = "npz")]
        Container::Npz(npz) => {
            let format = check_table_options(Format::Npz, path, options)?;
            super::npz::read(&mut builder, npz).map(|()| format)?
        }
    };
    let (graph, notes) = builder.finish()?;
    // An array's columns have no names of their own.
    Ok((format, graph, ReadNotes { end_columns: None, weight_column: None, ..notes }))
}

fn has_table_options(options: &ReadOptions) -> bool {
    let ReadOptions { source_column, target_column, header, delimiter, .. } = options;
    source_column.is_some() || target_column.is_some() || header.is_some() || delimiter.is_some()
}

fn check_table_options(format: Format, path: &Path, options: &ReadOptions) -> Result<Format> {
    let is_table = matches!(format, Format::EdgeList | Format::Csv | Format::Tsv | Format::Ldbc);
    let reason = format!("this is {format}, so options for columns, a header or a delimiter do not apply");
    if has_table_options(options) && !is_table { Err(Error::parse(path, None, reason)) } else { Ok(format) }
}

fn parse_text(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<(Format, Graph, ReadNotes)> {
    let source = Source::decode(path, bytes, options.encoding.as_deref())?;
    let mut builder = GraphBuilder::new(&source, options);
    let format = options.format.map_or_else(|| format_of(&source, has_table_options(options)), Ok)?;
    let mut format = check_table_options(format, path, options)?;
    match format {
        Format::AdjacencyList => adjacency_list::read(&mut builder)?,
        Format::Metis => metis::read(&mut builder)?,
        Format::Dimacs => dimacs::read(&mut builder)?,
        Format::Pajek => pajek::read(&mut builder)?,
        Format::MatrixMarket => matrix_market::read(&mut builder)?,
        Format::GraphMl => graphml::read(&mut builder)?,
        Format::Gexf => gexf::read(&mut builder)?,
        Format::Gml => gml::read(&mut builder)?,
        Format::Dot => dot::read(&mut builder)?,
        Format::Json => json::read(&mut builder)?,
        Format::Sif => sif::read(&mut builder)?,
        Format::Gdf => gdf::read(&mut builder)?,
        Format::Dl => dl::read(&mut builder)?,
        Format::Xgmml => xgmml::read(&mut builder)?,
        Format::Lgl => lgl::read(&mut builder)?,
        _ => format = csv::read_edges(&mut builder)?,
    }
    let (graph, notes) = builder.finish()?;
    Ok((format, graph, notes))
}

/// Points an unweighted table to its last numeric column whose name does not say that it holds ids or dates.
fn suggest_weights(graph: &Graph, notes: &ReadNotes, options: &ReadOptions) -> Option<Message> {
    const OTHERS: [&str; 8] = ["id", "idx", "index", "key", "time", "timestamp", "date", "year"];
    let is_other = |word: &str| OTHERS.iter().any(|other| word.eq_ignore_ascii_case(other));
    let numeric = graph.edge_columns().filter(|(_, column)| column.is_numeric()).map(|(name, _)| name);
    let numeric = numeric.chain(notes.unread_numbers.iter().map(String::as_str));
    let name = numeric.filter(|name| !name.rsplit(['_', ' ', '.']).next().is_some_and(is_other)).last()?;
    let note =
        message!("no column is called weight; to weigh the edges, pass for example {}", option("weight").is(name));
    (graph.weights().is_none() && !options.no_weights).then_some(note)
}

/// Explains a text column that starts with mostly numbers, since it will be coloured by group and not by value.
fn why_text(name: &str, column: &Column) -> Option<Message> {
    let cells = || (0..if column.is_numeric() { 0 } else { column.len() }).filter_map(|row| column.text(row));
    let numbers = cells().take(100).filter(|cell| parse_number(cell).is_some()).count();
    let culprit =
        (2 * numbers > cells().take(100).count()).then(|| cells().find(|cell| parse_number(cell).is_none()))??;
    Some(message!("the column {name:?} is text, because of cells such as {}", excerpt(&culprit)))
}

/// Whatever is no other format is a table, which [`Format::EdgeList`] stands for here. `is_table` says that the user
/// takes it for one, which settles it against SIF and LGL.
pub(super) fn format_of(source: &Source, is_table: bool) -> Result<Format> {
    let text = source.text().trim_ascii_start();
    let first = source.lines(&['%', '#']).next().unwrap_or_default();
    let starts_with =
        |line: &str, word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if matrix_market::banner(source).is_some() {
        return Ok(Format::MatrixMarket);
    }
    if let Some(root) = xml::root_name(text) {
        return match root {
            "graphml" => Ok(Format::GraphMl),
            "gexf" => Ok(Format::Gexf),
            "graph" => Ok(Format::Xgmml),
            "html" | "HTML" => Err(source.fault("this is a web page and not a graph; download the raw file")),
            _ => {
                Err(source
                    .fault(format!("this is XML with the root {}, and not GraphML, GEXF or XGMML", excerpt(root))))
            }
        };
    }
    // A table may start with a bracket too, as in `{guid},{guid}`.
    let json_follows = |rest: &str| rest.trim_ascii_start().starts_with(['"', '\'', '{', '[', '}', ']']);
    // JSON under a comment or a Markdown fence is still JSON, so that its reader can object.
    let body = source.lines(&['/', '`']).next().map_or(text, |line| &source.text()[source.offset_of(line)..]);
    if body.starts_with("Scene(") {
        return Err(source.fault("this is a scene and not a graph; use `springfield run`"));
    }
    Ok(if body.strip_prefix(['{', '[']).is_some_and(json_follows) {
        Format::Json
    } else if starts_with(first, "*vertices") || starts_with(first, "*network") {
        Format::Pajek
    } else if dot::is_start(source) {
        Format::Dot
    } else if gml::is_start(source) {
        Format::Gml
    } else if dimacs::is_start(source) {
        Format::Dimacs
    } else if gdf::is_start(source) {
        Format::Gdf
    } else if dl::is_start(source) {
        Format::Dl
    } else if metis::fits(source) {
        Format::Metis
    } else if !is_table && lgl::fits(source)? {
        Format::Lgl
    } else if !is_table && sif::fits(source)? {
        Format::Sif
    } else {
        Format::EdgeList
    })
}
