//! A graph's adjacency matrix times a dense one.

use bevy_ecs::component::Component;

use super::call::{Call, Planned, job};
use crate::options::options;
use crate::{Result, View};

options! {
    /// `alpha A b + beta c`, where A is the adjacency matrix of the job's graph and `b` has a row for each node.
    ///
    /// A node's row of the product is the sum of its neighbours' rows of `b`, each times the weight of its edge.
    #[derive(Component)]
    pub struct Spmm {
        /// The factor of the product.
        alpha: f32 = 1.0,
        /// The factor of `c`. Unless it is 0, the job needs that input.
        beta: f32 = 0.0,
        /// Which of a node's edges count: forward for A, reverse for its transpose, or symmetric for both.
        view: View = View::Forward,
    }
}

job!(
    Spmm,
    "spmm",
    ["b", "c"],
    fn views(&self) -> Vec<View> {
        vec![self.view]
    }
);

impl Spmm {
    fn call(&self, call: &Call) -> Planned {
        let (a, b) = (call.planner.view(self.view)?, call.matrix("b", false)?);
        let c = call.copy_or_zeros("c", self.beta, [b.rows(), b.columns()])?;
        let plan = c.after(call.blas().spmm(self.alpha, a, &b, self.beta, &c.matrix()))?;
        Ok(plan.note("rows by tier", a.describe_tiers()).note("arc windows", a.windows().len()))
    }
}
