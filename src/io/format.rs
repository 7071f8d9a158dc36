//! The formats and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::output::Compression;
use crate::{Error, Result};

/// A graph file format. It prints as, and parses from, a short name such as `edgelist`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Format {
    /// An edge a line, with spaces or tabs between the cells, as SNAP and KONECT have it.
    EdgeList,
    /// A table of edges with commas or another delimiter.
    Csv,
    /// A table of edges with tabs. A load summary calls it CSV.
    Tsv,
    /// An LDBC Graphalytics `.e` file with its `.v` beside it. Read only.
    Ldbc,
    /// A node and its neighbours on each line. Read only, and only when asked for.
    AdjacencyList,
    /// METIS and KaHIP. Read only.
    Metis,
    /// DIMACS `.gr`, `.col` and `.max`. Read only.
    Dimacs,
    /// Pajek. Read only.
    Pajek,
    /// Matrix Market.
    MatrixMarket,
    /// GraphML.
    GraphMl,
    /// GEXF 1.1 to 1.3.
    Gexf,
    /// GML.
    Gml,
    /// Graphviz DOT.
    Dot,
    /// Node-link JSON, as d3, networkx, graphology, Cytoscape and VOSviewer have it.
    Json,
    /// A NumPy adjacency matrix or array of edges.
    Npy,
    /// Cytoscape's simple interaction format. Read only.
    Sif,
    /// GDF, from GUESS and Gephi. Read only.
    Gdf,
    /// UCINET's DL. Read only.
    Dl,
    /// XGMML, as Cytoscape has it. Read only.
    Xgmml,
    /// LGL, as igraph has it. Read only.
    Lgl,
}

/// Each format's name, then its other names and extensions.
const NAMES: [(Format, &[&str]); 20] = [
    (Format::EdgeList, &["edgelist", "edge-list", "txt", "edges", "el", "wel"]),
    (Format::Csv, &["csv"]),
    (Format::Tsv, &["tsv", "tab"]),
    (Format::Ldbc, &["ldbc-ve", "ldbc", "e"]),
    (Format::AdjacencyList, &["adjacency-list", "adjlist"]),
    (Format::Metis, &["metis", "graph", "mgraph"]),
    (Format::Dimacs, &["dimacs", "gr"]),
    (Format::Pajek, &["pajek", "net", "paj"]),
    (Format::MatrixMarket, &["mtx", "matrix-market"]),
    (Format::GraphMl, &["graphml"]),
    (Format::Gexf, &["gexf"]),
    (Format::Gml, &["gml"]),
    (Format::Dot, &["dot", "gv"]),
    (Format::Json, &["json"]),
    (Format::Npy, &["npy"]),
    (Format::Sif, &["sif"]),
    (Format::Gdf, &["gdf"]),
    (Format::Dl, &["dl", "ucinet"]),
    (Format::Xgmml, &["xgmml"]),
    (Format::Lgl, &["lgl"]),
];

impl Format {
    /// The format that writing to `path` gives, or an error that lists the extensions. Call it before long work.
    pub(crate) fn for_output(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::of_extension(path).filter(|format| format.is_writable()).ok_or_else(|| {
            let known = ".csv, .tsv, .txt, .gexf, .graphml, .gml, .dot, .json, .mtx or .npy";
            Error::invalid("output", format!("{} has no extension that can be written; use {known}", path.display()))
        })
    }

    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        Compression::strip(path).extension()?.to_str()?.parse().ok()
    }

    /// This format, or an error if it is read only.
    pub(crate) fn for_writing(self) -> Result<Self> {
        let refusal = || Error::invalid("format", format!("{self} can be read but not written"));
        Some(self).filter(|format| format.is_writable()).ok_or_else(refusal)
    }

    fn is_writable(self) -> bool {
        use Format::*;
        matches!(self, EdgeList | Csv | Tsv | MatrixMarket | GraphMl | Gexf | Gml | Dot | Json | Npy)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(NAMES.iter().find(|(format, _)| format == self).map_or("", |(_, names)| names[0]))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        known.map(|&(format, _)| format).ok_or_else(|| {
            Error::invalid("format", format!("{name:?} is not one of {}", NAMES.map(|(_, names)| names[0]).join(", ")))
        })
    }
}
