//! What all jobs share.

pub(super) mod device;
pub(super) mod replies;
pub(super) mod submit_queue;
pub(super) mod tasks;
