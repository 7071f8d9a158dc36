//! The term that keeps each node as far from a few pivots as its hops from them say.

use crate::gpu::Binder;

/// A pivot that is h hops away is a spring with a stiffness of `strength` / h², for each unit of the node's mass and
/// shared among the pivots.
#[derive(Clone, Copy)]
pub(crate) struct Stress {
    pub strength: f32,
    /// Nearer pivots are left to the pull and the push.
    pub least_hops: f32,
}

impl Stress {
    pub(crate) fn bind(self, binder: Binder<'_>) -> Binder<'_> {
        binder.param("stress_strength", self.strength).param("least_hops", self.least_hops)
    }
}
