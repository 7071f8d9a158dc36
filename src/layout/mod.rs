//! Force-directed layout: [`ForceAtlas2`], [`FruchtermanReingold`] and [`SpringElectrical`], in 2D and 3D.
//!
//! The models share every kernel, and differ in constants. They take these [`Inputs`](crate::schedule::Inputs):
//!
//! | name | array |
//! |---|---|
//! | `start` | a row of 2 or 3 coordinates for each node. A row with a NaN is placed beside the node's neighbours |
//! | `mass` | for ForceAtlas2 only, a positive number for each node |
//!
//! While a job runs, its nodes are kept in *slots*, ordered so that neighbours are near in memory. The buffers that it
//! exposes are in slot order, and the buffer `node` says which node is in each slot. [`Layout`] is in node order, and
//! so is the buffer `layout`, which has the packed positions after the last batch.

mod finish;
mod level;
#[cfg(test)]
mod mirrors;
mod models;
mod nodes;
mod output;
mod plan;
mod quality;
mod stages;
mod start;
mod steering;

pub(crate) use finish::discs::{any_overlap, separate};
pub use models::force_atlas2::{ForceAtlas2, GravityCenter, SwingMode};
pub use models::fruchterman_reingold::{Cooling, FruchtermanReingold};
pub use models::settings::{Repulsion, Start};
pub use models::spring_electrical::SpringElectrical;
pub use output::{Layout, SpeedRecord, Statistics};
pub use plan::LayoutPlan;
pub use quality::Quality;
pub use stages::stage::LayoutStage;
pub(crate) use start::missing::place_missing;
pub use steering::Steering;
