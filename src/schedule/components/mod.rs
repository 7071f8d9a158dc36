//! What the schedule keeps on graphs, arrays and jobs.

pub(super) mod array;
pub(super) mod batch_state;
pub(super) mod changes;
pub(super) mod derived;
pub(super) mod job;
pub(super) mod planned;
pub(super) mod requests;
pub(super) mod resident;
pub(super) mod status;
pub(super) mod task;
pub(super) mod versions;
