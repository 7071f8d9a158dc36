//! The passes on the host that end a layout.

mod discs;
mod host_pass;
mod pack;
mod rows;
mod tidy;

pub(crate) use discs::{any_overlap, separate};
pub(super) use host_pass::Finish;
pub(super) use pack::{Room, enclosing_discs, pack, places};
