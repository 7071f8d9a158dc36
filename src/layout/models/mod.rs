//! The force models.

pub(super) mod edges;
pub(super) mod force_atlas2;
pub(super) mod fruchterman_reingold;
pub(super) mod model;
pub(super) mod node_values;
pub(super) mod settings;
pub(super) mod spring_electrical;
pub(super) mod weighting;
