//! The term that weakens the pull of heavy nodes, which Gephi calls dissuading hubs.

use crate::gpu::{Binder, Kernel, shader};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum HubDamping {
    #[default]
    Off,
    /// As Gephi: each edge is weakened at both ends, by the mass of its source over the mean.
    BySourceMass,
    /// As networkx: a node's whole pull is divided by its mass.
    ByOwnMass,
}

impl HubDamping {
    pub(crate) fn specialize(kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/laws/hub_damping"))
    }

    pub(crate) fn bind(self, binder: Binder<'_>) -> Binder<'_> {
        binder.param("by_own_mass", self == Self::ByOwnMass)
    }

    /// Whether it is part of the arcs' strengths.
    pub(crate) fn weighs_arcs(self) -> bool {
        self == Self::BySourceMass
    }

    /// What it leaves of a typical pull.
    pub(crate) fn share(self, nodes: usize, total_mass: f64) -> f64 {
        if self == Self::ByOwnMass { nodes as f64 / total_mass } else { 1.0 }
    }
}
