//! A blocking engine that drives the schedule. This is the only code that waits.

mod blocking;
mod waiting;

pub use blocking::Engine;
pub use waiting::JobProgress;
pub(crate) use waiting::JobSet;
