//! A graph's weights, and what they mean.

use std::sync::Arc;

use rayon::prelude::*;

use super::column::is_whole;
use super::{Graph, WeightKind, check_length, spell};
use crate::memory::tabulate;
use crate::{Error, Result};

impl Graph {
    /// Gives every edge a weight. Weights are finite and may be negative. They are strengths, unless
    /// [`weights_are`](Self::weights_are) says otherwise.
    pub fn with_weights(mut self, weights: Vec<f32>) -> Result<Self> {
        check_length("weights", weights.len(), self.edge_count(), "edges")?;
        if let Some(edge) = weights.par_iter().position_first(|weight| !weight.is_finite()) {
            let [source, target] = self.edges[edge].map(|node| self.id(node));
            let reason =
                format!("the edge from {source} to {target} has weight {}, which is not finite", weights[edge]);
            return Err(Error::invalid("weights", reason));
        }
        self.weights = Some(Arc::new(weights));
        self.exact_weights = None;
        Ok(self)
    }

    /// As [`with_weights`](Self::with_weights), but filters, paths, the spanning forest and files get every digit.
    pub fn with_exact_weights(self, weights: Vec<f64>) -> Result<Self> {
        let mut graph = self.with_weights(tabulate(weights.len(), |edge| weights[edge] as f32))?;
        if weights.par_iter().any(|&weight| !is_whole(weight) || f64::from(weight as f32) != weight) {
            graph.exact_weights = Some(Arc::new(weights));
        }
        Ok(graph)
    }

    /// Says what the weights mean.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let roads = Graph::undirected(2, [(0, 1)])?.with_weights(vec![360.0])?.weights_are(WeightKind::Lengths);
    /// assert_eq!(roads.weight_kind(), Some(WeightKind::Lengths));
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[must_use]
    pub fn weights_are(self, weight_kind: WeightKind) -> Self {
        Self { weight_kind, ..self }
    }

    /// The same graph with no weights.
    #[must_use]
    pub fn without_weights(&self) -> Self {
        Self { weights: None, exact_weights: None, ..self.clone() }
    }

    /// The weight of each edge in single precision, if the graph is weighted.
    pub fn weights(&self) -> Option<&[f32]> {
        self.weights.as_deref().map(Vec::as_slice)
    }

    /// The weights, if they are strengths.
    pub(crate) fn strengths(&self) -> Option<&[f32]> {
        self.weights().filter(|_| self.weight_kind == WeightKind::Strengths)
    }

    /// The weights, if they are lengths.
    pub(crate) fn lengths(&self) -> Option<&[f32]> {
        self.weights().filter(|_| self.weight_kind == WeightKind::Lengths)
    }

    /// An edge's weight, which is 1 in a graph without weights.
    pub(crate) fn weight(&self, edge: usize) -> f32 {
        self.weights().map_or(1.0, |weights| weights[edge])
    }

    /// An edge's weight as it was given, which is 1 in a graph without weights.
    ///
    /// # Panics
    /// If the graph has weights and no such edge.
    pub fn exact_weight(&self, edge: usize) -> f64 {
        self.exact_weights.as_ref().map_or_else(|| self.weight(edge).into(), |weights| weights[edge])
    }

    /// `value` as a weight of this graph would hold it: 0.1 in single precision is not 0.1.
    pub(super) fn as_weight(&self, value: f64) -> f64 {
        let single = f64::from(value as f32);
        if self.exact_weights.is_some() || is_whole(single) { value } else { single }
    }

    /// An edge's weight as it is written to a file.
    pub(crate) fn weight_text(&self, edge: usize) -> Option<String> {
        self.weights.as_ref().map(|_| spell(self.exact_weight(edge), self.exact_weights.is_none()))
    }
}
