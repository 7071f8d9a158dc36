//! ForceAtlas2 (Jacomy, Venturini, Heymann and Bastian, 2014), with Gephi's options and their meaning.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::declare::layout_model;
use super::model::{Model, Totals};
use super::node_values::{masses, numbers_in};
use super::settings::{Repulsion, Settings, Start};
use super::weighting::Weighting;
use crate::layout::laws::{Gravity, HubDamping, Integrator, Inverse, Laws, Linear, Logarithmic, Overlap, Pull, Push};
use crate::options::{choices, require_within};
use crate::schedule::Planner;
use crate::{Error, Result};

const RADII: RangeInclusive<f32> = 0.01..=1e6;

/// The point that gravity pulls towards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum GravityCenter {
    /// The origin, as in Gephi.
    #[default]
    Origin,
    /// The mean position, as in networkx.
    Centroid,
}

choices!(GravityCenter: Origin, Centroid);

/// Whose rule measures the swing that limits the speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum SwingMode {
    /// The change of each force since the last iteration.
    #[default]
    Gephi,
    /// As `forceatlas2_layout`: running totals of position against force. Dissuading hubs then divides a node's pull
    /// by its own mass.
    Networkx,
}

choices!(SwingMode: Gephi, Networkx);

layout_model! {
    /// ForceAtlas2: edges pull in proportion to their length, and nodes push in proportion to their degrees. It
    /// shows the communities of social and web graphs well.
    ///
    /// The input `mass`, such as a ranking, takes the place of the degrees. Its scale does not matter: a node's mass
    /// is 1 plus its share of the sum of all degrees.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let graph = springfield::graph::generate::communities(300, 1)?;
    /// let layout = Engine::new().run(&graph, ForceAtlas2::default().lin_log(true).dim(3).iterations(20))?;
    /// assert_eq!((layout.positions.rows(), layout.positions.columns()), (300, 3));
    /// # Ok::<(), springfield::Error>(())
    /// ```
    pub struct ForceAtlas2(
        "forceatlas2",
        inputs: &["start", "mass"],
        adjusts: [scaling, gravity, strong_gravity, gravity_center, jitter_tolerance],
        columns: [mass_column, radius_column]
    ) {
        /// The strength of repulsion. More makes a sparser layout.
        scaling: f32 = 2.0,
        /// The strength of the pull to the centre.
        gravity: f32 = 1.0,
        /// Makes gravity grow with the distance from the centre.
        strong_gravity: bool = false,
        /// The point that gravity pulls towards: origin or centroid.
        gravity_center: GravityCenter = GravityCenter::Origin,
        /// Makes edges pull with the logarithm of their length, which tightens clusters.
        lin_log: bool = false,
        /// Weakens each edge by the mass of its source, which moves hubs outwards.
        dissuade_hubs: bool = false,
        /// The power that edge weights are raised to. 0 ignores them.
        weight_influence: f32 = 1.0,
        /// Uses 1 / weight for a strength, as Gephi can. A weight of 0 stays 0. Lengths are always inverted.
        invert_weights: bool = false,
        /// Maps the weights onto the range from 0 to 1.
        normalize_weights: bool = false,
        /// How much swinging is accepted. More is faster and less precise.
        jitter_tolerance: f32 = 1.0,
        /// Whose rule measures the swing: gephi or networkx.
        swing_mode: SwingMode = SwingMode::Gephi,
        /// The node column with the masses. Without it, a node's mass is its degree plus 1.
        mass_column: String,
        /// Treats the nodes as discs that push hard when they overlap, and separates them at the end.
        prevent_overlap: bool = false,
        /// The radius of the discs.
        radius: f32 = 10.0,
        /// The node column with the radius of each disc.
        radius_column: String,
    }
}

impl ForceAtlas2 {
    fn check(&self) -> Result<()> {
        require_within("scaling", self.scaling, 1e-6..=1e6)?;
        require_within("gravity", self.gravity, 0.0..=1e6)?;
        require_within("weight_influence", self.weight_influence, 0.0..=10.0)?;
        require_within("jitter_tolerance", self.jitter_tolerance, 1e-4..=100.0)?;
        require_within("radius", self.radius, RADII)?;
        if self.radius_column.is_some() && !self.prevent_overlap {
            return Err(Error::invalid("radius_column", "radii have no effect unless prevent_overlap is on"));
        }
        Ok(())
    }

    fn model(&self, planner: &Planner) -> Result<Model> {
        let graph = planner.graph()?;
        let weighting = Weighting {
            invert: self.invert_weights,
            normalize: self.normalize_weights,
            influence: self.weight_influence,
        };
        // A stand-in graph has no columns, and they make no difference to the kernels.
        let column = |name: &Option<String>| name.clone().filter(|_| !planner.is_warming_up());
        let radii = || match column(&self.radius_column) {
            Some(name) => numbers_in(graph, "radius_column", &name, RADII),
            None => Ok(vec![self.radius; graph.node_count()]),
        };
        let masses = masses(planner, column(&self.mass_column))?;
        let (settings, laws) = self.forces(Totals::new(graph, &masses));
        let overlap = self.prevent_overlap.then(radii).transpose()?.map(|radii| Overlap { radii: radii.into() });
        Model::new(planner, settings, Laws { overlap, ..laws }, masses, weighting)
    }

    fn forces(&self, _: Totals) -> (Settings, Laws) {
        let networkx = self.swing_mode == SwingMode::Networkx;
        let pull = if self.lin_log { Pull::new(Logarithmic, 1.0) } else { Pull::new(Linear, 1.0) };
        let integrator = Integrator::Swing { tolerance: self.jitter_tolerance, networkx };
        let laws = Laws {
            gravity: Gravity {
                strength: self.gravity,
                strong: self.strong_gravity,
                about_centroid: self.gravity_center == GravityCenter::Centroid,
            },
            hub_damping: match (self.dissuade_hubs, networkx) {
                (false, _) => HubDamping::Off,
                (true, false) => HubDamping::BySourceMass,
                (true, true) => HubDamping::ByOwnMass,
            },
            ..Laws::new(pull, Push::new(Inverse, self.scaling), integrator, 1.0)
        };
        (self.settings(), laws)
    }
}
