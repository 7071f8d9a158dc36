//! The force models: their options, and what those come to on one graph.

mod balanced;
mod declare;
mod edges;
mod force_atlas2;
mod fruchterman_reingold;
mod model;
mod node_values;
mod parameters;
mod settings;
mod spring_electrical;
mod strength_rule;
mod weighting;

pub use balanced::Balanced;
pub(super) use edges::Edges;
pub use force_atlas2::{ForceAtlas2, GravityCenter, SwingMode};
pub use fruchterman_reingold::{Cooling, FruchtermanReingold};
pub(super) use model::Model;
pub(super) use node_values::Loops;
pub(crate) use node_values::require_positions;
pub(super) use parameters::{LEAST_HEAT, LayoutOptions};
pub use settings::{Repulsion, Start};
pub use spring_electrical::SpringElectrical;
