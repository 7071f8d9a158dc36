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
    /// A table in Parquet, or a folder of such files. Needs the feature `parquet`.
    Parquet,
    /// A table in Arrow's file format, which is also Feather's second. Needs the feature `arrow`.
    Arrow,
    /// A table in Arrow's stream format. Needs the feature `arrow`.
    ArrowStream,
    /// An Excel workbook. Read only, with the feature `xlsx`.
    Xlsx,
    /// A SciPy sparse matrix, or a NumPy archive with one matrix. Read only, with the feature `npz`.
    Npz,
}

/// Each format's name, then its other names and extensions.
const NAMES: [(Format, &[&str]); 25] = [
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
    (Format::Parquet, &["parquet", "pq"]),
    (Format::Arrow, &["arrow", "feather", "ipc"]),
    (Format::ArrowStream, &["arrow-stream", "arrows"]),
    (Format::Xlsx, &["xlsx", "xlsm"]),
    (Format::Npz, &["npz"]),
];

impl Format {
    /// The format that writing to `path` gives, or an error that lists the extensions. Call it before long work.
    pub(crate) fn for_output(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let format = Self::of_extension(path).filter(|format| format.is_writable()).ok_or_else(|| {
            let known = ".csv, .tsv, .txt, .parquet, .arrow, .gexf, .graphml, .gml, .dot, .json, .mtx or .npy";
            Error::invalid("output", format!("{} has no extension that can be written; use {known}", path.display()))
        });
        format?.for_writing()
    }

    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        Compression::strip(path).extension()?.to_str()?.parse().ok()
    }

    /// This format, or an error if it is read only or left out of this build.
    pub(crate) fn for_writing(self) -> Result<Self> {
        let refusal = || Error::invalid("format", format!("{self} can be read but not written"));
        let format = Some(self).filter(|format| format.is_writable()).ok_or_else(refusal)?;
        format.missing_feature().map_or(Ok(format), |reason| Err(Error::invalid("format", reason)))
    }

    /// Says so if this build lacks the Cargo feature that the format needs.
    pub(super) fn missing_feature(self) -> Option<String> {
        let (feature, is_on) = match self {
            Self::Parquet => ("parquet", cfg!(feature = "parquet")),
            Self::Arrow | Self::ArrowStream => ("arrow", cfg!(feature = "arrow")),
            Self::Xlsx => ("xlsx", cfg!(feature = "xlsx")),
            Self::Npz => ("npz", cfg!(feature = "npz")),
            _ => return None,
        };
        (!is_on).then(|| format!("the format {self} needs springfield's Cargo feature `{feature}`, which is off"))
    }

    /// Whether it is a table of typed columns.
    pub(crate) fn is_columnar(self) -> bool {
        matches!(self, Self::Parquet | Self::Arrow | Self::ArrowStream)
    }

    fn is_writable(self) -> bool {
        use Format::*;
        matches!(self, EdgeList | Csv | Tsv | MatrixMarket | GraphMl | Gexf | Gml | Dot | Json | Npy)
            || self.is_columnar()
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
