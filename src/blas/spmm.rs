//! A graph's adjacency matrix times a dense one.

use super::job::{job, routine};
use crate::View;

routine! {
    /// `alpha A b + beta c`, where A is the adjacency matrix of the job's graph and `b` has a row for each node.
    ///
    /// A node's row of the product is the sum of its neighbours' rows of `b`, each times the weight of its edge.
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
    |job, inputs| {
        let (a, b) = (inputs.planner.view(job.view)?, inputs.matrix("b", false)?);
        let c = inputs.copy_or_zeros("c", job.beta, [b.rows(), b.columns()])?;
        let plan = c.plan(inputs.blas().spmm(job.alpha, a, &b, job.beta, &c.matrix()))?;
        Ok(plan.note("rows by tier", a.describe_tiers()).note("arc windows", a.windows().len()))
    },
    fn views(&self) -> Vec<View> {
        vec![self.view]
    }
);
