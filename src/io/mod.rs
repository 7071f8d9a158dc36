//! Graph files in and out.
//!
//! On reading, the content decides the format. On writing, the extension does, and `.gz` or `.zst` after it compresses.
//!
//! ```no_run
//! use springfield::io::{self, ReadOptions, WriteOptions};
//!
//! let loaded = io::read("edges.csv.gz", &ReadOptions::default().directed(false).nodes("nodes.csv"))?;
//! eprintln!("{}", loaded.summary);
//! io::write_graph("graph.gexf", &loaded.graph, &WriteOptions::default())?;
//! # Ok::<(), springfield::Error>(())
//! ```

#[cfg(any(feature = "npz", feature = "xlsx"))]
mod archive;
mod attributes;
mod builder;
#[cfg(feature = "arrow")]
mod columnar;
mod container;
mod coordinates;
mod csv;
#[cfg(any(feature = "arrow", feature = "npz", feature = "xlsx"))]
mod expansion;
mod export;
mod files;
mod format;
mod formats;
mod input;
mod lines;
mod loss;
mod matrix;
mod needed;
mod node_file;
mod npy_array;
#[cfg(feature = "npz")]
mod npz;
mod numbering;
mod options;
mod output;
mod positions;
mod read;
mod source;
mod sparse_cells;
mod summary;
mod table;
mod vectors;
mod words;
#[cfg(feature = "xlsx")]
mod workbook;
mod write;

use attributes::Domain;
use builder::GraphBuilder;
use coordinates::flip_y;
pub(crate) use csv::write_table;
pub use export::Written;
use export::{Columns, Export, cells, push, write_rows};
pub(crate) use files::Files;
pub use format::Format;
pub(crate) use formats::color::{parse as parse_color, to_hex};
pub(crate) use loss::{Compared, first_lost_token};
pub use matrix::column_medians;
pub use npy_array::{NpyArray, read_npy, write_npy};
pub(crate) use options::NeededColumns;
pub use options::{ReadOptions, WriteOptions};
pub(crate) use output::check_writable;
#[cfg(feature = "cli")]
pub(crate) use output::discard_unfinished_files;
pub use positions::{Positions, read_positions};
pub(crate) use read::ldbc_vertices;
pub use read::{Loaded, read, read_from};
pub(crate) use source::counted;
use source::{Origin, Source, excerpt};
pub use summary::Summary;
#[cfg(feature = "cli")]
pub(crate) use summary::format_name;
pub use vectors::{Vectors, read_vectors};
use words::normalize;
pub(crate) use words::printable;
pub(crate) use write::check_edges;
pub use write::{write_graph, write_graph_to, write_nodes, write_nodes_to};
