//! Springs, charges and drag, as in ngraph.forcelayout.

use super::declare::layout_model;
use super::model::{Model, Totals};
use super::node_values::by_degree;
use super::settings::{Repulsion, Settings, Start};
use super::weighting::Weighting;
use crate::Result;
use crate::layout::laws::{Integrator, InverseSquare, Laws, Pull, Push, Spring};
use crate::options::require_within;
use crate::schedule::Planner;

/// With ngraph's constants, a graph much larger than this stays at the speed limit for thousands of iterations.
const UNSCALED_NODES: f32 = 300.0;

layout_model! {
    /// Spring-electrical: edges are springs, and nodes are charges with inertia. It moves smoothly,
    /// which suits a layout that is watched and dragged. Weights set the lengths of the springs.
    pub struct SpringElectrical(
        "spring-electrical",
        inputs: &["start"],
        adjusts: [spring_length, spring_strength, charge, drag, time_step]
    ) {
        /// The length at rest of a spring of mean weight.
        spring_length: f32 = 10.0,
        /// The stiffness of the springs. The default is 0.8, times 300 / nodes for larger graphs.
        spring_strength: f32,
        /// The strength of repulsion. The default is 12, times 300 / nodes for larger graphs.
        charge: f32,
        /// The force against a node's motion, per unit of speed.
        drag: f32 = 0.9,
        /// The time that one iteration stands for, and so the longest step.
        time_step: f32 = 0.5,
    }
}

impl SpringElectrical {
    fn check(&self) -> Result<()> {
        require_within("spring_length", self.spring_length, 1e-3..=1e6)?;
        self.spring_strength.map_or(Ok(()), |value| require_within("spring_strength", value, 1e-9..=1e6))?;
        self.charge.map_or(Ok(()), |value| require_within("charge", value, 1e-9..=1e9))?;
        require_within("drag", self.drag, 0.0..=1e3)?;
        require_within("time_step", self.time_step, 1e-4..=1e3)
    }

    fn model(&self, planner: &Planner) -> Result<Model> {
        let masses = by_degree(planner, |degree| 1.0 + degree / 3.0)?;
        let (settings, laws) = self.forces(Totals::new(planner.graph()?, &masses));
        Model::new(planner, settings, laws, masses, Weighting::PLAIN)
    }

    fn forces(&self, totals: Totals) -> (Settings, Laws) {
        let scale = (UNSCALED_NODES / totals.nodes as f32).min(1.0);
        let pull = Pull::new(Spring { rest_length: self.spring_length }, self.spring_strength.unwrap_or(0.8 * scale));
        let push = Push::new(InverseSquare, self.charge.unwrap_or(12.0 * scale));
        let integrator = Integrator::Inertia { drag: self.drag, time_step: self.time_step };
        let laws = Laws { floor: 1e-3 * self.spring_length, ..Laws::new(pull, push, integrator, self.spring_length) };
        (self.settings(), laws)
    }
}
