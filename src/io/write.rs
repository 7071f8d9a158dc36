//! Writing a graph or its node table, whatever the format.

use std::io::{self, Write};
use std::path::Path;

use super::export::{Export, Written};
use super::formats::{dot, gexf, gml, graphml, json, matrix_market, npy};
use super::{Domain, Files, Format, WriteOptions, csv};
use crate::{Column, Error, Graph, Result};

/// Writes a graph with its columns. A table or an edge list gets the edges. The file appears whole or not at all.
pub fn write_graph(path: impl AsRef<Path>, graph: &Graph, options: &WriteOptions) -> Result<Written> {
    Files::Disk.write_graph(path.as_ref(), graph, options)
}

/// Writes a graph to a stream, as [`write_graph`] does to a file.
pub fn write_graph_to(out: impl Write, graph: &Graph, options: &WriteOptions) -> Result<Written> {
    Export::new(graph, &[], Domain::Edges, options, None)?.send(out)
}

/// Writes results for the nodes of a graph. The file appears whole or not at all.
///
/// A table gets `id`, the `computed` columns, then the graph's own node columns. A `.npy` file gets the computed
/// columns as a matrix, or as a vector if there is one. Any other format gets the whole graph, in which columns called
/// `x`, `y`, `z`, `size`, `color` and `label` go to the format's own places. A computed column replaces an
/// input column of the same name.
pub fn write_nodes(
    path: impl AsRef<Path>,
    graph: &Graph,
    computed: &[(String, Column)],
    options: &WriteOptions,
) -> Result<Written> {
    Files::Disk.write_nodes(path.as_ref(), graph, computed, options)
}

/// Writes results for the nodes of a graph to a stream, as [`write_nodes`] does to a file.
///
/// ```
/// use springfield::io::{self, WriteOptions};
/// use springfield::{Column, Graph};
///
/// let graph = Graph::directed(2, [(0, 1)])?.with_ids(["a", "b"])?;
/// let computed = [("degree".to_owned(), Column::from_numbers(graph.degrees()))];
/// let mut table = Vec::new();
/// io::write_nodes_to(&mut table, &graph, &computed, &WriteOptions::default())?;
/// assert_eq!(table, b"id,degree\na,1\nb,1\n");
/// # Ok::<(), springfield::Error>(())
/// ```
pub fn write_nodes_to(
    out: impl Write,
    graph: &Graph,
    computed: &[(String, Column)],
    options: &WriteOptions,
) -> Result<Written> {
    Export::new(graph, computed, Domain::Nodes, options, None)?.send(out)
}

/// Fails as [`write_graph`] would for a graph that is too large for the format.
pub(crate) fn check_edges(graph: &Graph, format: Format) -> Result<()> {
    Export::new(graph, &[], Domain::Edges, &WriteOptions::default().format(format), None)?.check()
}

impl Files {
    pub(crate) fn write_graph(&self, path: &Path, graph: &Graph, options: &WriteOptions) -> Result<Written> {
        Export::new(graph, &[], Domain::Edges, options, Some(path))?.save(self, path)
    }

    pub(crate) fn write_nodes(
        &self,
        path: &Path,
        graph: &Graph,
        computed: &[(String, Column)],
        options: &WriteOptions,
    ) -> Result<Written> {
        Export::new(graph, computed, Domain::Nodes, options, Some(path))?.save(self, path)
    }
}

impl Export<'_> {
    fn save(mut self, files: &Files, path: &Path) -> Result<Written> {
        self.check()?;
        files.write(path, |out| self.write(out)).map(|()| self.written)
    }

    fn send(mut self, out: impl Write) -> Result<Written> {
        self.check()?;
        let mut out = io::BufWriter::new(out);
        let sent = self.write(&mut out).and_then(|()| out.flush());
        sent.map(|()| self.written).map_err(|error| Error::io(Path::new("the output stream"), error))
    }

    /// Refuses what the format cannot hold, before anything is written.
    fn check(&self) -> Result<()> {
        match self.format {
            Format::Npy => npy::check(self),
            Format::Dot => dot::check(self),
            Format::MatrixMarket if self.computed > 0 => {
                Err(Error::invalid("output", "Matrix Market has no place for results on nodes; write .csv or .npy"))
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::MatrixMarket => matrix_market::write(self, out),
            Format::GraphMl => graphml::write(self, out),
            Format::Gexf => gexf::write(self, out),
            Format::Gml => gml::write(self, out),
            Format::Dot => dot::write(self, out),
            Format::Json => json::write(self, out),
            Format::Npy => npy::write(self, out),
            Format::EdgeList if self.domain == Domain::Edges => csv::write_list(self, out),
            #[cfg(feature = "arrow")]
            format if format.is_columnar() => super::columnar::write(self, out),
            _ => csv::write(self, out),
        }
    }
}
