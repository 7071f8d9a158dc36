//! The multilevel start where edges have lengths. Clusters would lose them, so the coarse level is a set of landmarks.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::landmarks::{self, Rows};
use super::relax::{self, Pass};
use crate::graph::{Csr, order_by_label, split_by_lengths};
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::layout::point::set_point;
use crate::schedule::{Plan, Planner};
use crate::{Graph, Result, View};

/// `springs` has the strengths for weights, and `unit` is the length of a spring of strength 1.
pub(super) fn begin(planner: &Planner, job: &Arc<LayoutJob>, springs: &Graph, unit: f32) -> Result<Plan<LayoutPlan>> {
    let (count, dim) = (springs.node_count(), job.model.dim());
    job.finest.find_components(springs, &job.model);
    let (mut order, sizes) = match job.finest.components() {
        Some(components) => (order_by_label(&components.labels, components.sizes.len()), components.sizes.clone()),
        None => ((0..count as u32).collect(), vec![count as u32]),
    };
    let groups = split_by_lengths(&mut order, sizes.iter().map(|&size| size as usize));
    let mut place_of = vec![0; count];
    groups
        .iter()
        .flat_map(|members| members.iter().zip(0..))
        .for_each(|(&node, place)| place_of[node as usize] = place);

    let csr = Csr::build(springs, View::Symmetric)?;
    let row = |&node: &u32| {
        let strengths = &csr.weights.as_deref().unwrap_or_default()[csr.offsets[node as usize] as usize..];
        let arcs = csr.row(node as usize).iter().zip(strengths).filter(|(_, strength)| **strength > 0.0);
        arcs.map(|(&other, strength)| (place_of[other as usize], unit / strength.sqrt())).collect()
    };
    let most = landmarks::count_for(count, springs.edge_count());
    let lay_out = |members: &&mut [u32]| {
        let rows: Rows = members.par_iter().map(row).collect();
        landmarks::lay_out(&rows, &[], most, dim, job.model.settings.seed)
    };
    let points: Vec<Vec<DVec3>> = groups.par_iter().map(lay_out).collect();
    let mut positions = vec![0.0; count * dim];
    for (&node, point) in order.iter().zip(points.into_iter().flatten()) {
        set_point(&mut positions[node as usize * dim..][..dim], point);
    }
    relax::pass(planner, job, Pass::first(job, job.finest.clone()), Some(positions), StartedFrom::Multilevel)
}
