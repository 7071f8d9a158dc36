//! The options that all models have.

use serde::{Deserialize, Serialize};

use crate::options::choices;
use crate::schedule::{Planner, Steps};
use crate::{Error, Result};

/// How repulsion between all pairs of nodes is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Repulsion {
    /// Exact for small graphs and the tree for large ones, whichever is faster on the adapter.
    #[default]
    Auto,
    /// Every pair.
    Exact,
    /// A pyramid of grids. Its cost does not depend on the picture, and it is coarse where nodes clump.
    Grid,
    /// A tree that follows the nodes, within a fraction of a percent of exact.
    Tree,
}

choices!(Repulsion: Auto, Exact, Grid, Tree);

/// Where the nodes start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Start {
    /// The input `start` if the job has it, and otherwise the best that the adapter allows: `Multilevel`, or for a
    /// graph whose arcs pass one binding `PivotMds`, brought close to rest.
    #[default]
    Auto,
    /// Uniformly at random, on the scale at which the model's forces balance.
    Random,
    /// The input `start`, which the job must have.
    Given,
    /// By classical scaling of the hops from 32 nodes. It unfolds meshes, and says little about small worlds.
    PivotMds,
    /// From layouts of ever finer clusters, or of landmarks where the weights are lengths. It leaves the model next to
    /// nothing to do.
    Multilevel,
}

choices!(Start: Auto, Random, Given, PivotMds, Multilevel);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub dim: u32,
    pub repulsion: Repulsion,
    pub start: Start,
    pub iterations: Option<u32>,
    pub max_iterations: u32,
    pub seed: u64,
    pub deterministic: bool,
    pub pack: bool,
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        match self.dim {
            2 | 3 => Ok(()),
            dim => Err(Error::invalid("dim", format!("a layout has 2 or 3 dimensions, not {dim}"))),
        }
    }

    /// The seed as kernels take it.
    pub(crate) fn short_seed(&self) -> u32 {
        (self.seed ^ (self.seed >> 32)) as u32
    }

    /// Whether the job is some iterations of the model from a random or given start, and nothing else.
    pub(crate) fn is_plain(&self, planner: &Planner) -> bool {
        self.iterations.is_some() && (self.start == Start::Random || planner.input("start").is_some())
    }

    pub(crate) fn steps(&self) -> Steps {
        self.iterations.map_or(Steps::AtMost(self.max_iterations), Steps::Exactly)
    }
}
