//! The catalogue: every kind of job by its name, with its options and the columns that it gives.
//!
//! Scenes, the command line and bindings to other languages know the jobs only through this module.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use springfield::catalog::{Registry, Values};
//! use springfield::{Engine, Graph};
//!
//! let path = Graph::directed(3, [(0, 1), (1, 2)])?;
//! let search = Registry::default().job("bfs", [("source", 1.into())])?;
//! let result = Engine::new().run_spec(&search, Some(&path), [], |_progress| ControlFlow::Continue(()))?;
//! let columns = result.columns();
//! assert_eq!([&columns[0].name, &columns[1].name], ["bfs", "bfs_parent"]);
//! assert!(matches!(&columns[0].values, Values::OptionalU32(hops) if *hops == [None, Some(0), Some(1)]));
//! # Ok::<(), springfield::Error>(())
//! ```

mod built_in;
mod registry;
mod result;
mod spec;

#[cfg(feature = "render")]
pub(crate) use built_in::register_types;
pub use registry::Registry;
pub use result::{JobResult, ResultColumn};
pub use spec::JobSpec;

pub use crate::describe::{Category, JobKind, JobType, Meaning, Values};
pub use crate::options::{OptionInfo, OptionType};
