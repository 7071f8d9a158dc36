//! A graph to lay out: the job's own, or a coarser one that stands for it.

use std::sync::{Arc, OnceLock};

use crate::gpu::{Buffer, Context, Recording};
use crate::graph::{ComponentLabels, Csr, TIER_MIN_DEGREE};
use crate::layout::finish::pack::{Room, pack};
use crate::layout::models::model::Model;
use crate::ops::{SparseRows, copy};
use crate::schedule::Planner;
use crate::{Graph, Result, View};

pub(crate) struct Level {
    pub rows: SparseRows,
    pub out_degrees: Option<Buffer<u32>>,
    pub masses: Arc<Vec<f32>>,
    /// The components, once several have been [found](Self::find_parts). Their sizes are those in the job's own graph.
    pub parts: OnceLock<Arc<ComponentLabels>>,
    /// In node order, packed, as of the last batch.
    pub positions: Buffer<f32>,
    pub finer: Option<Finer>,
}

/// The level that another was made from, and the node there of each of its nodes.
pub(crate) struct Finer {
    pub level: Arc<Level>,
    pub parents: Buffer<u32>,
    pub host_parents: Vec<u32>,
}

/// The graph's `rows`, with the model's strengths in the place of its weights.
fn with_strengths(planner: &Planner, rows: &SparseRows, model: &Model) -> Result<SparseRows> {
    let mut rows = rows.clone();
    let strengths = match model.edges.weighted() {
        Some(weighted) if weighted.is_same(planner.graph()?) => return Ok(rows),
        Some(weighted) => Csr::build(weighted, View::Symmetric)?.weights,
        None => None,
    };
    for window in &mut rows.windows {
        window.weights = strengths.as_ref().map(|strengths| planner.upload(&strengths[window.arcs()])).transpose()?;
    }
    Ok(rows)
}

impl Level {
    pub(crate) fn finest(planner: &Planner, model: &Model) -> Result<Self> {
        let view = planner.view(View::Symmetric)?;
        Ok(Self {
            rows: with_strengths(planner, view, model)?,
            out_degrees: view.out_degrees().cloned(),
            masses: model.masses.clone(),
            parts: OnceLock::new(),
            positions: planner.zeroed(view.row_count() * model.dim())?,
            finer: None,
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.rows.row_count()
    }

    /// Where each degree tier starts among the slots, and where the last one ends.
    pub(crate) fn tier_bounds(&self) -> [u32; 5] {
        let [huge, large, medium, _] = TIER_MIN_DEGREE.map(|degree| self.rows.rows_of_at_least(degree));
        [0, huge, large, medium, self.count() as u32]
    }

    pub(crate) fn tier_sizes(&self) -> [usize; 4] {
        let bounds = self.tier_bounds();
        std::array::from_fn(|tier| (bounds[tier + 1] - bounds[tier]) as usize)
    }

    /// The number of nodes that have an edge.
    pub(crate) fn linked_count(&self) -> usize {
        self.rows.host_offsets().windows(2).filter(|row| row[1] > row[0]).count()
    }

    /// Whether its nodes have more neighbours than those of a mesh, as the clusters of a small world do.
    pub(crate) fn is_dense(&self) -> bool {
        self.rows.arc_count() >= 12 * self.linked_count()
    }

    pub(crate) fn parts(&self) -> Option<&ComponentLabels> {
        self.parts.get().map(|parts| &**parts)
    }

    /// Looks for components, on this level and the finer ones. An edge of no strength holds nothing together.
    pub(crate) fn find_parts(&self, graph: &Graph, model: &Model) {
        let parts = match &self.finer {
            None => graph.component_labels(|edge| model.strength_of(edge) > 0.0),
            Some(Finer { level, host_parents, .. }) => {
                level.find_parts(graph, model);
                let Some(finer) = level.parts() else { return };
                let mut labels = vec![0; self.count()];
                host_parents.iter().zip(&finer.labels).for_each(|(&parent, &label)| labels[parent as usize] = label);
                ComponentLabels { labels, sizes: finer.sizes.clone() }
            }
        };
        if parts.sizes.len() > 1 {
            self.parts.get_or_init(|| Arc::new(parts));
        }
    }

    /// The work that sets the positions.
    pub(crate) fn write(&self, context: &Context, positions: &[f32]) -> Result<Recording> {
        copy(context, &context.upload(positions)?, &self.positions)
    }

    /// Moves the components so far apart that they hardly disturb each other while they take shape.
    pub(crate) fn spread(&self, positions: &mut [f32], model: &Model) {
        if let Some(parts) = self.parts() {
            pack(positions, model.dim(), parts, Room::ToGrow { least_spacing: model.spacing() });
        }
    }
}
