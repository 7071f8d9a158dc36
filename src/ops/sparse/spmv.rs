//! A sparse matrix times a vector, as a gather over each row.

use super::rows::SparseRows;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::primitives::require_len;
use crate::{Error, Result};

/// `y[v] = beta p[v] + alpha (sum of weight × x[neighbor] over row v + dangling × p[v])`.
///
/// By default `alpha` is 1, `beta` is 0, `p` is 1 / n everywhere, the weights are those of the rows, and there is no
/// dangling term. Over the reverse view, values flow along the edges.
#[derive(Clone, Debug)]
#[must_use]
pub struct Spmv {
    rows: SparseRows,
    alpha: f32,
    beta: f32,
    weights: Option<Buffer<f32>>,
    personalization: Option<Buffer<f32>>,
    dangling: Option<Buffer<f32>>,
}

impl Spmv {
    /// The plain product with `rows`.
    pub fn new(rows: &SparseRows) -> Self {
        Self { rows: rows.clone(), alpha: 1.0, beta: 0.0, weights: None, personalization: None, dangling: None }
    }

    /// Scales the product and the dangling term.
    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// Adds this much of `p`.
    pub fn beta(self, beta: f32) -> Self {
        Self { beta, ..self }
    }

    /// Takes `p` from a vector.
    pub fn personalization(self, p: &Buffer<f32>) -> Self {
        Self { personalization: Some(p.clone()), ..self }
    }

    /// Takes the dangling term from the first element of `mass`, when the product runs.
    pub fn dangling(self, mass: &Buffer<f32>) -> Self {
        Self { dangling: Some(mass.clone()), ..self }
    }

    /// Takes the weights from an array with one for each arc. It may be larger than a storage binding.
    pub fn weights(self, weights: &Buffer<f32>) -> Self {
        Self { weights: Some(weights.clone()), ..self }
    }

    /// Gives every arc the weight 1.
    pub fn unweighted(mut self) -> Self {
        self.rows.drop_weights();
        Self { weights: None, ..self }
    }

    /// The work that writes `y`: one dispatch for each window of arcs, and none if there are no rows.
    pub fn record(&self, context: &Context, x: &Buffer<f32>, y: &Buffer<f32>) -> Result<Recording> {
        let mut rows = self.rows.clone();
        require_len("x", x, rows.row_count())?;
        require_len("y", y, rows.row_count())?;
        if x.raw() == y.raw() {
            return Err(Error::invalid("y", "it shares its buffer with x; a product cannot be done in place"));
        }
        self.personalization.iter().try_for_each(|p| require_len("personalization", p, rows.row_count()))?;
        self.dangling.iter().try_for_each(|mass| require_len("dangling", mass, 1))?;
        if let Some(weights) = &self.weights {
            require_len("weights", weights, rows.arc_count())?;
            for window in &mut rows.windows {
                window.weights =
                    Some(if weights.is_empty() { weights.clone() } else { weights.slice(window.arcs())? });
            }
        }
        let dangling = self.dangling.as_ref().map(|mass| mass.slice(0..1)).transpose()?;
        let kernel = (kernel!("ops/sparse/spmv"))
            .constant("PERSONALIZED", self.personalization.is_some())
            .constant("DANGLING", dangling.is_some());
        rows.dispatch_reduction(context, kernel, |binder, _| {
            Ok((binder.bind("x", x).bind("y", y))
                .bind_some("personalization", self.personalization.as_ref())
                .bind_some("dangling", dangling.as_ref())
                .param("alpha", self.alpha)
                .param("beta", self.beta)
                .param("uniform_share", (rows.row_count() as f32).recip()))
        })
    }
}
