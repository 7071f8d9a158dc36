//! Degrees, and the four rankings that are fixed points of a product with the adjacency matrix.
//!
//! Each of the four implements `method::Method`, and `phases` brings it to convergence or finds out why it has none.
//! Plain iteration comes first, and is all that most graphs need. Where that is slow, the `solver` takes over.

mod cycles;
mod degree;
mod eigenvector;
mod hits;
mod katz;
mod method;
mod options;
mod pagerank;
mod phases;
mod solver;
mod vector;
mod warm;

pub use degree::{Degree, Degrees};
pub use eigenvector::Eigenvector;
pub use hits::{Hits, HubsAndAuthorities};
pub use katz::Katz;
pub use options::Ranking;
pub use pagerank::PageRank;
