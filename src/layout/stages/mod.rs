//! The stages of one iteration.

pub(super) mod attraction;
pub(super) mod balance;
pub(super) mod bodies;
pub(super) mod exact;
pub(super) mod forces;
pub(super) mod grid;
pub(super) mod motion;
pub(super) mod renumber;
pub(super) mod stage;
pub(super) mod tree;
