//! The nearest neighbours of vectors, and the graph that joins them.
//!
//! ```
//! use springfield::prelude::*;
//!
//! let vectors = Array::matrix(vec![0.0, 0.0, 1.0, 0.0, 5.0, 5.0, 5.0, 7.0], 2)?;
//! let found = Engine::new().compute(NearestNeighbors::default().neighbors(1), [("vectors", vectors)])?;
//! assert_eq!(*found.indices, [1, 0, 3, 2]);
//! assert_eq!(*found.distances, [1.0, 1.0, 2.0, 2.0]);
//! # Ok::<(), springfield::Error>(())
//! ```

mod approximate;
mod cells;
mod found;
mod graph;
mod job;
mod lists;
mod points;
mod result;
mod rounds;
mod search;
mod selection;
mod space;

pub use job::{NearestNeighbors, Search};
pub use result::Neighbors;
pub use space::Metric;
