//! Rankings.

mod cycles;
mod degree;
mod eigenvector;
mod hits;
mod katz;
mod method;
mod options;
mod output;
mod pagerank;
mod phases;
mod solver;
mod vector;

pub use degree::{Degree, Degrees};
pub use eigenvector::Eigenvector;
pub use hits::{Hits, HubsAndAuthorities};
pub use katz::Katz;
pub use output::Ranking;
pub use pagerank::PageRank;
