//! The options that all models have, and the declaration that makes a model an algorithm.

use serde::{Deserialize, Serialize};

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
    /// From layouts of ever finer clusters, or of landmarks where the weights are lengths. It leaves the model next to nothing to do.
    Multilevel,
}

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
    pub(crate) fn validate(&self) -> Result<()> {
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

/// Declares a model's options after the shared ones, and implements `Algorithm` through its `check` and `model`.
macro_rules! layout_model {
    ($(#[$meta:meta])* pub struct $name:ident($label:literal, inputs: $inputs:expr) { $($fields:tt)* }) => {
        $crate::options::options! {
            $(#[$meta])*
            #[derive(bevy_ecs::component::Component)]
            pub struct $name {
                /// The number of dimensions, 2 or 3.
                dim: u32 = 2,
                /// How repulsion is computed: auto, exact, grid or tree.
                repulsion: Repulsion = Repulsion::Auto,
                /// Where the nodes start: auto, random, given, pivot-mds or multilevel.
                start: Start = Start::Auto,
                /// Runs exactly this many iterations after the start. Without it, the layout stops when it has settled.
                iterations: u32,
                /// The iteration at which a layout that has not settled stops.
                max_iterations: u32 = 3000,
                /// Seeds the start and every other random choice.
                seed: u64 = 1,
                /// Gives the same bits on every run. Turning it off lets the grid use a faster sort.
                deterministic: bool = true,
                /// Packs separate components round the largest. Without it, only gravity holds them.
                pack: bool = true,
                $($fields)*
            }
        }

        impl $name {
            fn settings(&self) -> $crate::layout::models::settings::Settings {
                let Self { dim, repulsion, start, iterations, max_iterations, seed, deterministic, pack, .. } = *self;
                $crate::layout::models::settings::Settings { dim, repulsion, start, iterations, max_iterations, seed, deterministic, pack }
            }
        }

        impl $crate::schedule::Algorithm for $name {
            const NAME: &'static str = $label;
            const INPUTS: &'static [&'static str] = $inputs;
            type State = $crate::layout::LayoutPlan;
            type Output = $crate::layout::Layout;

            fn validate(&self) -> Result<()> {
                self.settings().validate()?;
                self.check()
            }

            fn views(&self) -> Vec<$crate::View> {
                vec![$crate::View::Symmetric]
            }

            fn least_memory(&self, nodes: u64, arcs: u64) -> u64 {
                // Four vectors and five words for each node, and the copy of the arcs.
                4 * (nodes * (4 * u64::from(self.dim) + 5) + arcs)
            }

            fn plan(&self, planner: &Planner) -> Result<$crate::schedule::Plan<Self::State>> {
                $crate::layout::plan::plan(planner, self.model(planner)?.weighed(planner)?)
            }

            fn next_phase(
                &self,
                plan: &Self::State,
                readback: &$crate::schedule::Readback,
                planner: &Planner,
            ) -> Result<Option<$crate::schedule::Plan<Self::State>>> {
                plan.next(readback, planner)
            }

            fn amend(
                &self,
                plan: &Self::State,
                readback: &$crate::schedule::Readback,
            ) -> Result<Option<$crate::gpu::Recording>> {
                plan.amend(readback)
            }

            fn output(&self, plan: &Self::State, readback: &$crate::schedule::Readback) -> Result<Self::Output> {
                plan.output(readback)
            }

            fn host_array(layout: &Self::Output) -> Option<$crate::schedule::Array> {
                Some(layout.positions.clone())
            }

            fn build(app: &mut bevy_app::SubApp) {
                $crate::layout::stages::stage::add_systems(app);
            }
        }
    };
}

pub(crate) use layout_model;
