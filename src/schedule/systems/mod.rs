//! The systems of a frame: a file for each set, and for each concern that runs through several.

pub(super) mod admit;
pub(super) mod batches;
pub(super) mod chains;
pub(super) mod changes;
mod decode;
pub(super) mod edit;
pub(super) mod encode;
mod failure;
pub(super) mod memory;
pub(super) mod plan;
pub(super) mod receive;
mod sources;
pub(super) mod submit;
pub(super) mod upload;
