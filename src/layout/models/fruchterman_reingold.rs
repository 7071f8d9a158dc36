//! Fruchterman and Reingold's model (1991), cooled linearly as in networkx or adaptively as in Hu (2005).

use serde::{Deserialize, Serialize};

use super::declare::layout_model;
use super::model::{Model, Totals};
use super::settings::{Repulsion, Settings, Start};
use super::weighting::Weighting;
use crate::Result;
use crate::layout::laws::{Integrator, Inverse, Laws, Pull, Push, Quadratic};
use crate::options::{choices, require_within};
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

choices!(Cooling: Adaptive, Linear);

layout_model! {
    /// Fruchterman-Reingold: edges pull with the square of their length, and all nodes push alike. It gives edges of
    /// even length, which suits meshes.
    pub struct FruchtermanReingold("fruchterman-reingold", inputs: &["start"], adjusts: [k]) {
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
        let masses = vec![1.0; graph.node_count()];
        let (settings, laws) = self.forces(Totals::new(graph, &masses));
        Model::new(planner, settings, laws, masses, Weighting::PLAIN)
    }

    fn forces(&self, totals: Totals) -> (Settings, Laws) {
        let k = self.k.unwrap_or(1.0 / (totals.nodes.max(1) as f32).sqrt());
        let (integrator, floor, iterations) = match self.cooling {
            Cooling::Adaptive => (Integrator::AdaptiveCooling, 0.01 * k, self.iterations),
            Cooling::Linear => {
                (Integrator::LinearCooling, 0.01, self.iterations.or(Some(LINEAR_ITERATIONS.min(self.max_iterations))))
            }
        };
        let laws = Laws { floor, ..Laws::new(Pull::new(Quadratic, 1.0 / k), Push::new(Inverse, k * k), integrator, k) };
        (Settings { iterations, ..self.settings() }, laws)
    }
}
