//! The default model, which keeps both neighbourhoods and long distances.

use super::declare::layout_model;
use super::model::{Model, Totals};
use super::node_values::by_degree;
use super::settings::{Repulsion, Settings, Start};
use super::weighting::Weighting;
use crate::Result;
use crate::layout::laws::{Fading, Gravity, Integrator, Laws, Pull, Push, Soft, Stress};
use crate::options::require_within;
use crate::schedule::Planner;

const LASTING: f32 = 0.5;
const FADING: f32 = 10.0;
const KNEE: f32 = 2.6;
const STRESS: f32 = 20.0;
const LEAST_HOPS: f32 = 3.0;
const MASS_POWER: f32 = 0.5;
const T1: f32 = 0.0;
const T15: f32 = 0.0;
const T2: f32 = 1.0;
const T3: f32 = 1.0;
const GRAVITY: f32 = 1.0;

layout_model! {
    /// Balanced: neighbours stay together and spread evenly, clusters part, and distant nodes are as far apart as
    /// their hops say. It suits social networks, trees, meshes and roads alike.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let graph = springfield::graph::generate::communities(300, 1)?;
    /// let layout = Engine::new().run(&graph, Balanced::default().separation(0.8))?;
    /// assert_eq!(layout.positions.rows(), 300);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub struct Balanced("balanced", inputs: &["start"], adjusts: [separation]) {
        /// From 0, which spreads the nodes evenly, to 1, which sets clusters far apart. The default suits the graph.
        separation: f32,
    }
}

impl Balanced {
    fn check(&self) -> Result<()> {
        self.separation.map_or(Ok(()), |separation| require_within("separation", separation, 0.0..=1.0))
    }

    fn model(&self, planner: &Planner) -> Result<Model> {
        let masses = by_degree(planner, |degree| (degree + 1.0).powf(MASS_POWER))?;
        let (settings, laws) = self.forces(Totals::new(planner.graph()?, &masses));
        Model::new(planner, settings, laws, masses, Weighting::PLAIN)
    }

    fn forces(&self, totals: Totals) -> (Settings, Laws) {
        let (nodes, arcs) = (totals.nodes.max(1) as f32, 2.0 * totals.edges.max(1) as f32);
        let mean_mass = (totals.mass as f32 / nodes).max(1.0);
        let separation = self.separation.unwrap_or((nodes / 5_000.0).log10().clamp(0.0, 1.7) / 3.0);

        let pull = Pull::new(Fading { lasting: LASTING, fading: FADING, knee: KNEE }, nodes / arcs);
        let push =
            Push::new(Soft { core: 1.0, terms: [T1, T15 + separation * separation, T2, T3] }, mean_mass.powi(-2));
        let gravity = if self.pack { 0.0 } else { GRAVITY / (nodes * mean_mass) };
        let laws = Laws {
            stress: Some(Stress { strength: STRESS * 0.03f32.powf(separation) / mean_mass, least_hops: LEAST_HOPS }),
            gravity: Gravity { strength: gravity, strong: true, about_centroid: true },
            ..Laws::new(pull, push, Integrator::Momentum { starting: false }, 1.0)
        };
        (self.settings(), laws)
    }
}
