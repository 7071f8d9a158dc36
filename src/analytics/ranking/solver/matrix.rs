//! The matrix of a ranking: in `f32` on the device, and in `f64` on the host.

use std::sync::{Arc, OnceLock};

use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::{SparseRows, Spmv, for_each};
use crate::{Graph, Result};

/// A matrix with no negative entry. The host's vectors are in node order, and the device's in the order of `in_edges`.
#[derive(Clone)]
pub(in crate::analytics::ranking) struct Matrix {
    graph: Graph,
    in_edges: SparseRows,
    prefactor: Prefactor,
}

/// What happens to a vector before it is summed along the edges.
#[derive(Clone)]
enum Prefactor {
    Nothing,
    /// Each node's value is shared out among its edges. The host works out its own shares if it comes to need them.
    Shares(Buffer<f32>, Arc<OnceLock<Vec<f64>>>),
    /// It is summed against the edges.
    Backwards(SparseRows),
}

impl Matrix {
    /// Each node gets the values of the nodes that point at it.
    pub(in crate::analytics::ranking) fn adjacency(graph: &Graph, in_edges: &SparseRows) -> Self {
        Self { graph: graph.clone(), in_edges: in_edges.clone(), prefactor: Prefactor::Nothing }
    }

    /// A step of a random walk, which loses what is at a node with no way out.
    pub(in crate::analytics::ranking) fn walk(graph: &Graph, in_edges: &SparseRows, shares: &Buffer<f32>) -> Self {
        Self { prefactor: Prefactor::Shares(shares.clone(), Arc::default()), ..Self::adjacency(graph, in_edges) }
    }

    /// From authorities to their hubs, and back.
    pub(in crate::analytics::ranking) fn cocitation(
        graph: &Graph,
        in_edges: &SparseRows,
        out_edges: &SparseRows,
    ) -> Self {
        Self { prefactor: Prefactor::Backwards(out_edges.clone()), ..Self::adjacency(graph, in_edges) }
    }

    pub(in crate::analytics::ranking) fn is_symmetric(&self) -> bool {
        match self.prefactor {
            Prefactor::Nothing => !self.graph.is_directed(),
            Prefactor::Shares(..) => false,
            Prefactor::Backwards(_) => true,
        }
    }

    /// The graph and the most that the edges from one node weigh, if this is the adjacency of a directed graph.
    pub(in crate::analytics::ranking) fn as_directed(&self) -> Option<(&Graph, f64)> {
        let graph =
            Some(&self.graph).filter(|graph| graph.is_directed() && matches!(self.prefactor, Prefactor::Nothing))?;
        Some((graph, peak(&along_edges(graph, &vec![1.0; graph.node_count()], true))))
    }

    /// The product on the host.
    pub(in crate::analytics::ranking) fn times(&self, vector: &[f64]) -> Vec<f64> {
        let graph = &self.graph;
        match &self.prefactor {
            Prefactor::Nothing => along_edges(graph, vector, false),
            Prefactor::Shares(_, strengths) => {
                let strengths = strengths.get_or_init(|| along_edges(graph, &vec![1.0; vector.len()], true));
                let share = |(value, &strength): (&f64, &f64)| if strength > 0.0 { value / strength } else { 0.0 };
                along_edges(graph, &vector.iter().zip(strengths).map(share).collect::<Vec<_>>(), false)
            }
            Prefactor::Backwards(_) => along_edges(graph, &along_edges(graph, vector, true), false),
        }
    }

    /// The `alpha` for [`record`](Self::record) that comes nearest to scaling by `factor`, and what it does scale by.
    pub(in crate::analytics::ranking) fn nearest_scale(&self, factor: f64) -> (f32, f64) {
        if matches!(self.prefactor, Prefactor::Backwards(_)) {
            let alpha = factor.sqrt() as f32;
            return (alpha, f64::from(alpha).powi(2));
        }
        (factor as f32, f64::from(factor as f32))
    }

    /// The length of the scratch vector that [`record`](Self::record) needs.
    pub(in crate::analytics::ranking) fn scratch_len(&self) -> usize {
        if matches!(self.prefactor, Prefactor::Nothing) { 0 } else { self.in_edges.row_count() }
    }

    /// The work that sets `y` to the scaled product with `x`, and adds `plus`.
    pub(in crate::analytics::ranking) fn record(
        &self,
        context: &Context,
        alpha: f32,
        [x, scratch, y]: [&Buffer<f32>; 3],
        plus: Option<&Buffer<f32>>,
    ) -> Result<Recording> {
        let (mut work, input) = match &self.prefactor {
            Prefactor::Nothing => (Recording::default(), x),
            Prefactor::Shares(shares, _) => {
                let share = for_each(context, kernel!("analytics/ranking/solver/share"), x.len(), |binder| {
                    binder.bind("values", x).bind("shares", shares).bind("input", scratch)
                })?;
                (share.into(), scratch)
            }
            Prefactor::Backwards(out_edges) => {
                (Spmv::new(out_edges).alpha(alpha).record(context, x, scratch)?, scratch)
            }
        };
        let mut product = Spmv::new(&self.in_edges).alpha(alpha);
        if let Some(plus) = plus {
            product = product.beta(1.0).personalization(plus);
        }
        work.append(&product.record(context, input, y)?);
        Ok(work)
    }
}

/// What each node gets when all send their `values` along the edges, or against them, times the weights.
pub(in crate::analytics::ranking) fn along_edges(graph: &Graph, values: &[f64], backwards: bool) -> Vec<f64> {
    // Each sum carries its rounding error, which at a hub would be more than the residuals that are asked for.
    // Unlike `weights::Sum`, this takes the sum to be larger than its term, which halves the arithmetic.
    let add = |[sum, error]: [f64; 2], term: f64| {
        let next = sum + term;
        [next, error + (term - (next - sum))]
    };
    let both_ways = !graph.is_directed();
    let count = |sums: &mut [[f64; 2]], edge: usize, [source, target]: [usize; 2]| {
        let (from, to) = if backwards { (target, source) } else { (source, target) };
        let weight = graph.exact_weight(edge);
        sums[to] = add(sums[to], weight * values[from]);
        if both_ways && from != to {
            sums[from] = add(sums[from], weight * values[to]);
        }
    };
    let sums = graph.tally(count, |a, b| add([a[0], a[1] + b[1]], b[0]));
    sums.into_iter().map(|[sum, error]| sum + error).collect()
}

pub(in crate::analytics::ranking) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The size of the largest value.
pub(in crate::analytics::ranking) fn peak(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// `a + factor × b`.
pub(in crate::analytics::ranking) fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

pub(in crate::analytics::ranking) fn divided(values: &[f64], divisor: f64) -> Vec<f64> {
    values.iter().map(|value| value / divisor).collect()
}

/// Scores that sum to 1.
pub(in crate::analytics::ranking) fn scaled_to_sum(values: &[f64]) -> Vec<f32> {
    let sum: f64 = values.iter().sum();
    values.iter().map(|value| (value / sum) as f32).collect()
}

/// Scores of unit length.
pub(in crate::analytics::ranking) fn scaled_to_length(values: &[f64]) -> Vec<f32> {
    // The squares of the values as they are could overflow.
    let values = divided(values, peak(values));
    let length = dot(&values, &values).sqrt();
    values.iter().map(|value| (value / length) as f32).collect()
}
