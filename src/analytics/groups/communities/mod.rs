//! Communities: the job is in `leiden`.

mod host;
mod leiden;
mod level;
mod modularity;
mod passes;

pub use leiden::Communities;
pub(in crate::analytics) use modularity::modularity;
