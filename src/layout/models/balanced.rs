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

const NEIGHBORS_SEPARATION: f32 = 0.45;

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
        let masses = by_degree(planner, |degree| (degree + 1.0).sqrt())?;
        let (settings, laws) = self.forces(Totals::new(planner.graph()?, &masses));
        Model::new(planner, settings, laws, masses, Weighting::PLAIN)
    }

    /// docs/layout.md has the law. Its constants are fitted to the measures of quality, and to pictures.
    fn forces(&self, totals: Totals) -> (Settings, Laws) {
        let shape = Shape::new(totals);
        let (separation, tree) = (self.separation.unwrap_or_else(|| shape.separation()), shape.likeness_to_tree());
        // In a tree no edge is a stray one between clusters, and the branches show best if the hops leave them alone.
        let pull = Fading { lasting: 0.35 + 10.0 * tree, fading: 16.0 * (1.0 - tree), knee: 2.5 };
        // Most clusters are equally many hops apart, so the stress presses them together.
        let stress = 48.0 * (0.012 * 0.4f32.powf(tree)).powf(separation);
        let push = Soft { core: 1.0, terms: [2.0 * separation.powi(4), 2.0 * separation, 2.0] };
        let gravity = if self.pack { 0.0 } else { 1.0 / totals.mass.max(1.0) as f32 };

        let (pull, push) = (Pull::new(pull, 1.0 / shape.degree), Push::new(push, shape.mass.powi(-2)));
        let laws = Laws {
            stress: Some(Stress { strength: stress / shape.mass, least_hops: 2.0 }),
            gravity: Gravity { strength: gravity, strong: true, about_centroid: true },
            ..Laws::new(pull, push, Integrator::Momentum { starting: false }, 1.0)
        };
        (self.settings(), laws)
    }
}

/// The nodes that have an edge. All that follows from this changes smoothly as a graph is edited.
struct Shape {
    nodes: f32,
    /// Their means.
    degree: f32,
    mass: f32,
    /// The share of them that have under half of the mean degree.
    sparse: f32,
    has_strengths: bool,
}

impl Shape {
    fn new(Totals { nodes, edges, mass, unit_masses: lone, light_masses, has_strengths }: Totals) -> Self {
        let (nodes, mass) = ((nodes - lone).max(1) as f32, (mass - lone as f64) as f32);
        let (degree, sparse) = ((2.0 * edges as f32 / nodes).max(1.0), light_masses as f32 / nodes);
        Self { nodes, degree, mass: (mass / nodes).max(1.0), sparse, has_strengths }
    }

    /// From 0 to 1, by how few cycles there are for each node.
    fn likeness_to_tree(&self) -> f32 {
        ramp(self.degree, 3.4, 2.0)
    }

    /// From 0 to 1, by how low and how even the degrees are.
    fn likeness_to_mesh(&self) -> f32 {
        let unevenness = 1.0 - self.mass.powi(2) / (self.degree + 1.0);
        ramp(unevenness, 0.025, 0.012) * ramp(self.degree, 11.0, 8.0)
    }

    /// From 0 to 1. Where each node has chosen its k nearest, none has under half of the mean degree.
    fn likeness_to_neighbors(&self) -> f32 {
        if self.has_strengths { ramp(self.sparse, 0.1, 0.03) * ramp(self.degree, 4.0, 7.0) } else { 0.0 }
    }

    /// In a small graph the eye follows single nodes, and in a large one it needs gaps to see clusters. A mesh has no
    /// clusters, and a map of vectors is looked at for nothing else.
    fn separation(&self) -> f32 {
        let crowd = 1.0 / (1.0 + (6500.0 / self.nodes).powi(3));
        let by_size = 0.1 + 0.55 * crowd * (1.0 - 0.75 * self.likeness_to_mesh());
        by_size + (NEIGHBORS_SEPARATION - by_size) * self.likeness_to_neighbors() * ramp(self.nodes, 100.0, 400.0)
    }
}

/// How far `value` is on the way from `zero` to `one`.
fn ramp(value: f32, zero: f32, one: f32) -> f32 {
    ((value - zero) / (one - zero)).clamp(0.0, 1.0)
}
