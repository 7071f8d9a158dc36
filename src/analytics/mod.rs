//! Measures of nodes: [`Degree`], the rankings [`PageRank`], [`Hits`], [`Eigenvector`] and [`Katz`], and
//! [`SegmentedReduce`] for a measure of your own.
//!
//! ```
//! use springfield::prelude::*;
//!
//! let graph = Graph::directed(3, [(0, 2), (1, 2)])?;
//! let ranking = Engine::new().run(&graph, PageRank::default())?;
//! assert_eq!(ranking.stop, Stop::Converged);
//! assert!(ranking.scores.values()[2] > ranking.scores.values()[0]);
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! Weights are strengths, and parallel edges add. Results are in node order, and each finished job can be one of the
//! [`Inputs`](crate::schedule::Inputs) of another.

mod degree;
mod eigenvector;
mod hits;
mod iterate;
mod katz;
mod node_ids;
mod pagerank;
mod ranking;
mod segmented_reduce;
mod weights;

pub use degree::{Degree, Degrees};
pub use eigenvector::Eigenvector;
pub use hits::{Hits, HubsAndAuthorities};
pub use katz::Katz;
pub use node_ids::NodeIds;
pub use pagerank::PageRank;
pub use ranking::Ranking;
pub use segmented_reduce::SegmentedReduce;
