//! The graphs that the layout benchmarks run on.

use std::error::Error;

use springfield::graph::generate;
use springfield::{Graph, io};

/// `source` is communities:NODES, roads:NODES, tree:NODES, knn:NODES, rmat:SCALE, lattice:SIDE or a file.
pub fn graph(source: &str) -> Result<Graph, Box<dyn Error>> {
    Ok(match source.split_once(':') {
        Some(("communities", nodes)) => generate::communities(nodes.parse()?, 1)?,
        Some(("roads", nodes)) => generate::roads(nodes.parse()?, 1)?,
        Some(("tree", nodes)) => generate::tree(nodes.parse()?, 1)?,
        Some(("knn", nodes)) => generate::knn(nodes.parse()?, 1)?,
        Some(("rmat", scale)) => generate::rmat(scale.parse()?, 8, 1)?,
        Some(("lattice", side)) => generate::lattice(side.parse()?, 1)?,
        _ => io::read(source, &io::ReadOptions::default())?.graph,
    })
}
