//! The passes on the host that end a layout.

pub(super) mod discs;
pub(super) mod last_pass;
pub(super) mod pack;
