//! A graph to lay out: the job's own, or a coarser one that stands for it.

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use rayon::prelude::*;

use super::finish::{Room, pack};
use super::models::{Edges, Model};
use crate::gpu::{Buffer, Context, Gpu, Recording};
use crate::graph::{ComponentLabels, Csr, TIER_MIN_DEGREE};
use crate::memory::ITEMS_PER_TASK;
use crate::ops::{SparseRows, copy};
use crate::schedule::Planner;
use crate::{Graph, Result, View};

/// The graph whose forces a layout job iterates in this phase. The multilevel start goes through graphs of ever finer
/// clusters, and ends on the job's own.
#[derive(Component, Clone)]
pub struct LayoutLevel {
    pub(super) level: Arc<Level>,
    pub(super) is_starting: bool,
    pub(super) force_scale: f32,
}

impl LayoutLevel {
    /// The number of its nodes, and so of slots.
    pub fn node_count(&self) -> usize {
        self.level.count()
    }

    /// Whether this is a phase of the start.
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    /// For each node of the job's graph, the node of this level that stands for it.
    pub fn clusters(&self) -> Vec<u32> {
        self.level.finer_levels().fold((0..self.node_count() as u32).collect(), |clusters, finer| {
            finer.host_parents.iter().map(|&parent| clusters[parent as usize]).collect()
        })
    }

    /// The node of this level that stands for `node` of the job's graph, and the share of its mass that is that node's.
    pub(super) fn cluster_of(&self, node: u32) -> (u32, f32) {
        let steps: Vec<_> = self.level.finer_levels().collect();
        let cluster = steps.iter().rev().fold(node, |node, finer| finer.host_parents[node as usize]);
        let finest = steps.last().map_or(&self.level, |finer| &finer.level);
        (cluster, finest.masses[node as usize] / self.level.masses[cluster as usize])
    }

    /// What to multiply a force of one's own by, so that it keeps its strength against the push. It is 1 but where the
    /// start spreads a level under other laws than the model's.
    pub fn force_scale(&self) -> f32 {
        self.force_scale
    }
}

pub(super) struct Level {
    pub rows: SparseRows,
    pub out_degrees: Option<Buffer<u32>>,
    pub masses: Arc<Vec<f32>>,
    /// The components, once several have been [found](Self::find_components). Their sizes are those in the job's own
    /// graph.
    pub components: OnceLock<Arc<ComponentLabels>>,
    /// In node order, packed, as of the last batch.
    pub positions: Buffer<f32>,
    pub finer: Option<Finer>,
    /// The number of nodes that have an edge.
    pub linked_count: usize,
}

/// The level that another was made from, and the node there of each of its nodes.
pub(super) struct Finer {
    pub level: Arc<Level>,
    pub parents: Buffer<u32>,
    pub host_parents: Vec<u32>,
    /// For each node of the other level, the heaviest of its nodes here.
    pub heaviest: Vec<u32>,
    /// Whether the nodes that have no edge here are one node there.
    pub joins_lone_nodes: bool,
}

/// The graph's `rows`, with the model's strengths in the place of its weights.
fn with_strengths(planner: &Planner, rows: &SparseRows, model: &Model) -> Result<SparseRows> {
    let mut rows = rows.clone();
    if let Edges::Inherited(_) = model.edges {
        // The plan's setup fills them.
        for window in &mut rows.windows {
            window.weights = Some(planner.zeroed(window.arcs().len())?);
        }
        return Ok(rows);
    }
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

pub(super) fn count_linked(rows: &SparseRows) -> usize {
    rows.host_offsets().par_windows(2).with_min_len(ITEMS_PER_TASK).filter(|row| row[1] > row[0]).count()
}

impl Level {
    pub(super) fn finest(planner: &Planner, model: &Model) -> Result<Self> {
        let view = planner.view(View::Symmetric)?;
        Ok(Self {
            rows: with_strengths(planner, view, model)?,
            out_degrees: view.out_degrees().cloned(),
            masses: model.masses.clone(),
            components: OnceLock::new(),
            positions: planner.zeroed(view.row_count() * model.dim())?,
            finer: None,
            linked_count: count_linked(view),
        })
    }

    pub(super) fn count(&self) -> usize {
        self.rows.row_count()
    }

    /// The steps from this level down to the job's own graph.
    pub(super) fn finer_levels(&self) -> impl Iterator<Item = &Finer> {
        std::iter::successors(self.finer.as_ref(), |finer| finer.level.finer.as_ref())
    }

    /// Where each degree tier starts among the slots, and where the last one ends.
    pub(super) fn tier_bounds(&self, gpu: &Gpu) -> [u32; 5] {
        let [huge, large, medium, _] = TIER_MIN_DEGREE.map(|degree| self.rows.rows_of_at_least(degree));
        // On a software driver, adding up a row's lanes takes longer than its arcs.
        let [large, medium] = if gpu.takes_software_kernels() { [huge; 2] } else { [large, medium] };
        [0, huge, large, medium, self.count() as u32]
    }

    pub(super) fn tier_sizes(&self, gpu: &Gpu) -> [usize; 4] {
        let bounds = self.tier_bounds(gpu);
        std::array::from_fn(|tier| (bounds[tier + 1] - bounds[tier]) as usize)
    }

    /// Whether its nodes have more neighbours than those of a mesh, as the clusters of a small world do.
    pub(super) fn is_dense(&self) -> bool {
        self.rows.arc_count() >= 12 * self.linked_count
    }

    pub(super) fn components(&self) -> Option<&ComponentLabels> {
        self.components.get().map(|components| &**components)
    }

    /// Looks for components, on this level and the finer ones. An edge of no strength holds nothing together.
    pub(super) fn find_components(&self, graph: &Graph, model: &Model) {
        let components = match &self.finer {
            None => graph.component_labels(|edge| model.strength_of(edge) > 0.0),
            Some(Finer { level, host_parents, .. }) => {
                level.find_components(graph, model);
                let Some(finer) = level.components() else { return };
                finer.of_clusters(host_parents, self.count())
            }
        };
        if components.sizes.len() > 1 {
            self.components.get_or_init(|| Arc::new(components));
        }
    }

    /// The work that sets the positions.
    pub(super) fn write(&self, context: &Context, positions: &[f32]) -> Result<Recording> {
        copy(context, &context.upload(positions)?, &self.positions)
    }

    /// Moves the components so far apart that they hardly disturb each other while they take shape.
    pub(super) fn spread(&self, positions: &mut [f32], model: &Model) {
        if let Some(components) = self.components() {
            pack(positions, model.dim(), components, Room::ToGrow { least_spacing: model.spacing() });
        }
    }
}
