//! The systems of a frame: a file for each set, and for each concern that runs through several.

pub(super) mod admit;
pub(super) mod chains;
mod decode;
pub(super) mod encode;
mod failure;
pub(super) mod memory;
pub(super) mod plan;
pub(super) mod receive;
pub(super) mod submit;
pub(super) mod upload;
