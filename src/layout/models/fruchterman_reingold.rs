//! Fruchterman and Reingold's model (1991), cooled linearly as in networkx or adaptively as in Hu (2005).

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::layout::models::edges::Edges;
use crate::layout::models::model::{Gravity, Hubs, Model, Motion, Pull};
use crate::layout::models::settings::{Settings, layout_model};
use crate::layout::models::weighting::Weighting;
use crate::layout::{Repulsion, Start};
use crate::options::require_within;
use crate::schedule::Planner;

const LINEAR_ITERATIONS: u32 = 50;

/// How the limit on a node's step falls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Cooling {
    /// It falls when the energy rises, and rises when the energy keeps falling.
    #[default]
    Adaptive,
    /// As `spring_layout` in networkx: evenly to zero over the iterations, of which there are 50 by default.
    Linear,
}

layout_model! {
    /// Fruchterman-Reingold: edges pull with the square of their length, and all nodes push alike. It gives edges of
    /// even length, which suits meshes.
    pub struct FruchtermanReingold("fruchterman-reingold", inputs: &["start"]) {
        /// The length at which an edge's pull equals the push of its ends. The default is 1 / sqrt(nodes).
        k: f32,
        /// How the limit on a node's step falls: adaptive or linear.
        cooling: Cooling = Cooling::Adaptive,
    }
}

impl FruchtermanReingold {
    fn check(&self) -> Result<()> {
        self.k.map_or(Ok(()), |k| require_within("k", k, 1e-6..=1e6))
    }

    fn model(&self, planner: &Planner) -> Result<Model> {
        let graph = planner.graph()?;
        let k = self.k.unwrap_or(1.0 / (graph.node_count().max(1) as f32).sqrt());
        let (motion, floor, iterations) = match self.cooling {
            Cooling::Adaptive => (Motion::AdaptiveCooling, 0.01 * k, self.iterations),
            Cooling::Linear => {
                (Motion::LinearCooling, 0.01, self.iterations.or(Some(LINEAR_ITERATIONS.min(self.max_iterations))))
            }
        };
        Ok(Model {
            settings: Settings { iterations, ..self.settings() },
            unit: k,
            floor,
            pull: Pull::Quadratic,
            pull_strength: 1.0 / k,
            weighting: Weighting::PLAIN,
            edges: Edges::Alike,
            hubs: Hubs::Free,
            push_strength: k * k,
            inverse_square: false,
            gravity: Gravity::default(),
            motion,
            masses: vec![1.0; graph.node_count()].into(),
            radii: None,
            total_mass: 0.0,
            total_strength: 0.0,
        })
    }
}
