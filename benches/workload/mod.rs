//! The graphs that the benchmarks run on.

use std::error::Error;

use springfield::graph::generate;
use springfield::{Graph, io};

/// `source` is KIND:NODES for communities, roads, tree, knn, crumbs and names, or rmat:SCALE[:FACTOR],
/// lattice:SIDE or a file.
pub fn graph(source: &str) -> Result<Graph, Box<dyn Error>> {
    Ok(match source.split_once(':') {
        Some(("communities", nodes)) => generate::communities(nodes.parse()?, 1)?,
        Some(("roads", nodes)) => generate::roads(nodes.parse()?, 1)?,
        Some(("tree", nodes)) => generate::tree(nodes.parse()?, 1)?,
        Some(("knn", nodes)) => generate::knn(nodes.parse()?, 1)?,
        Some(("crumbs", nodes)) => generate::crumbs(nodes.parse()?, 1)?,
        Some(("names", nodes)) => generate::names(nodes.parse()?, 1)?.to_undirected()?,
        Some(("rmat", sizes)) => {
            let (scale, factor) = sizes.split_once(':').unwrap_or((sizes, "8"));
            generate::rmat(scale.parse()?, factor.parse()?, 1)?
        }
        Some(("lattice", side)) => generate::lattice(side.parse()?, 1)?,
        _ => io::read(source, &io::ReadOptions::default())?.graph,
    })
}
