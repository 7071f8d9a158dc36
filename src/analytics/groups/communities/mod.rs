//! Communities: the job is in `leiden`.

mod host;
mod host_level;
mod leiden;
mod level;
mod modularity;
mod moves;
mod passes;

pub use leiden::Communities;
pub(in crate::analytics) use modularity::modularity;
