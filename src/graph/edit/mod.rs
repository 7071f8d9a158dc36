//! Changing a graph by id. A queue is resolved to indices, and the next version is then copied from the last.

mod apply;
mod columns;
mod queue;
mod resolve;
#[cfg(test)]
mod tests;

pub use queue::GraphEdits;
