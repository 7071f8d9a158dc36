//! Measures of a graph.
//!
//! | for | jobs |
//! |---|---|
//! | ranking | [`Degree`], [`PageRank`], [`Hits`], [`Eigenvector`], [`Katz`] |
//! | centrality | [`Betweenness`], [`Closeness`], [`Harmonic`] |
//! | paths | [`Bfs`], [`Sssp`], [`AllPairs`], [`SpanningForest`] |
//! | groups | [`Components`], [`StrongComponents`], [`Communities`], [`LabelPropagation`] |
//! | structure | [`Core`], [`Triangles`], [`Clustering`] |
//! | the whole graph | [`Summarize`], and [`Groups`] on the host |
//! | a measure of your own | [`SegmentedReduce`] |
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
//! Rankings and communities use weights that are strengths, and centralities use those that are lengths. Paths read any
//! weights as lengths. A ranking converges or fails, unless it is given a number of `iterations`. Results are in node
//! order, and [`Output::of`](crate::schedule::Output::of) reads them by entity or id. When a job runs again, rankings and
//! communities start from their last result, and groups keep their numbers.
//!
//! A finished ranking or centrality can be one of the [`Inputs`](crate::schedule::Inputs) of another job.

mod by_node;
mod centrality;
mod groups;
mod node_ids;
mod paths;
mod plans;
mod ranking;
mod scores;
mod structure;
mod summary;
mod weights;

pub use by_node::PerNode;
pub use centrality::{Betweenness, Closeness, Harmonic};
pub use groups::{Communities, Components, LabelPropagation, Labels, Partition, StrongComponents};
pub use node_ids::NodeIds;
pub(crate) use paths::ROUTE;
pub use paths::{AllPairs, Bfs, Distances, Forest, Hops, Route, SpanningForest, Sssp};
pub use ranking::{Degree, Degrees, Eigenvector, Hits, HubsAndAuthorities, Katz, PageRank, Ranking};
pub use scores::Scores;
pub use structure::{Clustering, Core, CoreNumbers, SegmentedReduce, TriangleCounts, Triangles};
pub use summary::{GraphSummary, Group, Groups, Summarize};
