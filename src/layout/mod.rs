//! Force-directed layout: [`Balanced`], [`ForceAtlas2`], [`FruchtermanReingold`] and [`SpringElectrical`], in 2D and 3D.
//!
//! The models share the [stages](LayoutStage) of an iteration, and differ in their laws. They take these
//! [`Inputs`](crate::schedule::Inputs):
//!
//! | name | array |
//! |---|---|
//! | `start` | a row of 2 or 3 coordinates for each node. A row with a NaN is placed beside the node's neighbours |
//! | `mass` | for ForceAtlas2 only, a positive number for each node |
//!
//! A job runs in phases: those that compute its start, and then the model's own iteration. In all of them its entity
//! has [`LayoutPositions`]. In those that iterate forces it also has a [`LayoutLevel`] and [`LayoutBuffers`], through
//! which a system can add an [`OwnForce`].

mod buffers;
mod extent;
mod finish;
mod job;
mod laws;
mod level;
#[cfg(test)]
mod mirrors;
mod models;
mod orientation;
mod output;
mod pivots;
mod plugin;
mod point;
mod quality;
mod stages;
mod start;
mod steering;
mod tuning;

pub use buffers::{LayoutBuffers, LayoutPositions};
pub(crate) use extent::ExtentBuffer;
pub(crate) use finish::{any_overlap, separate};
pub use job::LayoutPlan;
pub use level::LayoutLevel;
pub(crate) use models::require_positions;
pub use models::{
    Balanced, Cooling, ForceAtlas2, FruchtermanReingold, GravityCenter, Repulsion, SpringElectrical, Start, SwingMode,
};
pub(crate) use orientation::leveling_turn;
pub use output::{Layout, SpeedRecord, Statistics};
pub(crate) use point::vec3_of;
pub use quality::{MeasureQuality, Quality};
pub use stages::{LayoutStage, OwnForce};
pub(crate) use start::place_missing;
pub use steering::{Coordinates, NodeAnchor, NodeRef, Steering};
