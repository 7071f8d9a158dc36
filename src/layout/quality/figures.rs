//! The three figures, from what the searches found.

use rayon::prelude::*;
use serde::Serialize;

use super::component::{PlacedComponent, Sums};
use super::host_search;
use super::neighborhood::mean_jaccard;
use crate::schedule::Array;
use crate::{Error, Graph, Result};

/// Measures of a layout, on the graph's largest component. Weights and directions are ignored.
///
/// ```
/// use springfield::layout::Quality;
/// use springfield::prelude::*;
///
/// let path = Graph::undirected(3, [(0, 1), (1, 2)])?;
/// let on_a_line = Array::matrix(vec![0.0, 0.0, 1.0, 0.0, 2.0, 0.0], 2)?;
/// assert!(Quality::measure(&path, &on_a_line)?.stress < 1e-9);
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quality {
    /// The mean Jaccard index between the nodes within two hops of a node and as many of its nearest in the layout.
    /// Higher is better.
    pub neighborhood: f64,
    /// How far distances are from being proportional to hops, from 0 to 1. Lower is better.
    pub stress: f64,
    /// The mean length of an edge over the mean distance between nodes. Lower is better.
    pub edge_length: f64,
    /// The nodes in the largest component.
    pub nodes: usize,
    /// The nodes that were measured from: all of up to 50,000, and otherwise a fixed sample of 2,000.
    pub sources: usize,
}

/// The figures that need no search through the whole graph.
pub(super) struct LocalFigures {
    neighborhood: f64,
    mean_edge: f64,
    nodes: usize,
    sources: usize,
}

impl Quality {
    /// Measures `positions`, which has a row of 2 or 3 coordinates for each node. This runs on the host, and
    /// [`MeasureQuality`](crate::layout::MeasureQuality) is far faster for a large graph.
    pub fn measure(graph: &Graph, positions: &Array) -> Result<Self> {
        let component = PlacedComponent::new(graph, positions)?;
        LocalFigures::of(&component).with(host_search::sums(&component))
    }
}

impl LocalFigures {
    pub(super) fn of(component: &PlacedComponent) -> Self {
        let (nodes, sources) = (component.points.len(), component.sources.len());
        let lengths_at = |node: u32| {
            let others = component.row(node).iter().filter(|&&other| other != node);
            others.fold((0.0, 0u64), |(sum, count), &other| (sum + component.distance(node, other), count + 1))
        };
        let rows: Vec<_> = (0..nodes as u32).into_par_iter().map(lengths_at).collect();
        let mean_edge = rows.iter().map(|row| row.0).sum::<f64>() / rows.iter().map(|row| row.1).sum::<u64>() as f64;
        Self { neighborhood: mean_jaccard(component), mean_edge, nodes, sources }
    }

    pub(super) fn with(&self, Sums { distances, ratios, squared_ratios }: Sums) -> Result<Quality> {
        let &Self { neighborhood, mean_edge, nodes, sources } = self;
        if distances == 0.0 {
            return Err(Error::invalid("positions", "all nodes of the largest component are on one point"));
        }
        let pairs = sources as f64 * (nodes - 1) as f64;
        let stress = (1.0 - ratios * ratios / (pairs * squared_ratios)).max(0.0);
        Ok(Quality { neighborhood, stress, edge_length: mean_edge / (distances / pairs), nodes, sources })
    }
}
