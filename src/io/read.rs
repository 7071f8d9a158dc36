//! Reading a graph, whatever its format.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::builder::{GraphBuilder, ReadNotes};
use super::formats::{
    adjacency_list, dimacs, dl, dot, gdf, gexf, gml, graphml, json, lgl, matrix_market, metis, npy, pajek, sif, xgmml,
};
use super::input;
use super::output::Compression;
use super::source::{Source, excerpt};
use super::summary::summarize;
use super::table::{self, NodeTable};
use super::{Format, ReadOptions, Summary, detect, npy_array, positions};
use crate::graph::parse_number;
use crate::message::{Message, message, option};
use crate::{Column, Error, Graph, Result};

/// A graph and the account of how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The graph.
    pub graph: Graph,
    /// Counts, the columns taken, and anything that the user should know.
    pub summary: Summary,
}

/// Reads a graph file, compressed or not. The path `-` is standard input.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let path = path.as_ref();
    load(input::load(path)?, input::name_of(path), ldbc_vertices(path, options).as_deref(), options)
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
    load(input::load_from(reader, name.as_ref())?, name.as_ref(), None, options)
}

/// The `.v` file that goes with an LDBC `.e` file. Either may be compressed.
pub(crate) fn ldbc_vertices(edges: &Path, options: &ReadOptions) -> Option<PathBuf> {
    let edges = Compression::strip(edges);
    let found = ["v", "v.gz", "v.zst"].map(|end| edges.with_extension(end)).into_iter().find(|path| path.is_file());
    match options.format {
        Some(Format::Ldbc) => Some(found.unwrap_or_else(|| edges.with_extension("v"))),
        _ => found.filter(|_| edges.extension().is_some_and(|end| end == "e")),
    }
}

fn load(bytes: Vec<u8>, path: &Path, vertices: Option<&Path>, options: &ReadOptions) -> Result<Loaded> {
    if options.no_weights && options.weight.is_some() {
        return Err(Error::invalid(
            "weight",
            message!("{} and {} contradict each other", option("weight"), option("no_weights")),
        ));
    }
    let (mut format, mut graph, mut notes) = parse(&bytes, path, options)?;
    drop(bytes);
    let is_unweighted_table = format == Format::Csv && graph.weights().is_none() && !options.no_weights;
    if is_unweighted_table && let Some(name) = likely_weights(&graph) {
        notes.messages.push(message!(
            "no column is called weight; to weigh the edges, pass for example {}",
            option("weight").is(name)
        ));
    }
    if let Some(vertices) = vertices {
        graph = NodeTable::read(vertices, &graph, options, Some(false))?.join(graph, &mut notes.messages)?;
        format = Format::Ldbc;
    }
    if let Some(nodes) = &options.nodes {
        graph = NodeTable::read(nodes, &graph, options, None)?.join(graph, &mut notes.messages)?;
    }
    let graph = positions::settle(graph, options.nodes.as_deref().map_or(path, input::name_of))?;
    notes.messages.extend(graph.columns().filter_map(|(name, column)| why_text(name, column)).map(Message::from));
    Ok(Loaded { summary: summarize(format, &graph, notes)?, graph })
}

pub(super) fn parse(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<(Format, Graph, ReadNotes)> {
    let is_npy = options.format.map_or(bytes.starts_with(npy_array::MAGIC), |format| format == Format::Npy);
    let source = Source::decode(path, if is_npy { &[] } else { bytes }, options.encoding.as_deref())?;
    let mut builder = GraphBuilder::new(&source, options);
    let columns = [&options.source_column, &options.target_column];
    let has_table_options =
        columns.iter().any(|column| column.is_some()) || options.header.is_some() || options.delimiter.is_some();
    let mut format = match options.format {
        _ if is_npy => Format::Npy,
        Some(format) => format,
        None => detect::format_of(&source, has_table_options)?,
    };
    let is_table = matches!(format, Format::EdgeList | Format::Csv | Format::Tsv | Format::Ldbc);
    if !is_table && has_table_options {
        let reason = format!("this is {format}, so options for columns, a header or a delimiter do not apply");
        return Err(source.fault(reason));
    }
    match format {
        Format::EdgeList | Format::Csv | Format::Tsv | Format::Ldbc => format = table::read_edges(&mut builder)?,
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
        Format::Npy => npy::read(&mut builder, bytes)?,
        Format::Sif => sif::read(&mut builder)?,
        Format::Gdf => gdf::read(&mut builder)?,
        Format::Dl => dl::read(&mut builder)?,
        Format::Xgmml => xgmml::read(&mut builder)?,
        Format::Lgl => lgl::read(&mut builder)?,
    }
    let (graph, notes) = builder.finish()?;
    Ok((format, graph, notes))
}

/// The last numeric edge column whose name does not say that it holds ids or dates.
fn likely_weights(graph: &Graph) -> Option<&str> {
    const OTHERS: [&str; 8] = ["id", "idx", "index", "key", "time", "timestamp", "date", "year"];
    let is_other = |word: &str| OTHERS.iter().any(|other| word.eq_ignore_ascii_case(other));
    let numeric = graph.edge_columns().filter(|(_, column)| column.is_numeric()).map(|(name, _)| name);
    numeric.filter(|name| !name.rsplit(['_', ' ', '.']).next().is_some_and(is_other)).last()
}

/// Explains a text column that starts with mostly numbers, since it will be coloured by group and not by value.
fn why_text(name: &str, column: &Column) -> Option<String> {
    let cells = || (0..if column.is_numeric() { 0 } else { column.len() }).filter_map(|row| column.text(row));
    let numbers = cells().take(100).filter(|cell| parse_number(cell).is_some()).count();
    let culprit =
        (2 * numbers > cells().take(100).count()).then(|| cells().find(|cell| parse_number(cell).is_none()))??;
    Some(format!("the column {name:?} is text, because of cells such as {}", excerpt(&culprit)))
}
