//! The anchors of one phase. Their pull is added once the components are balanced, so it can move them, and firm ones
//! put their nodes in place after every move.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::anchor::NodeAnchor;
use super::requests::Steering;
use crate::Result;
use crate::gpu::{Kernel, Recording, kernel, shader};
use crate::layout::buffers::{LayoutBuffers, LayoutPositions};
use crate::layout::level::LayoutLevel;
use crate::layout::stages::balance::keep_size;
use crate::ops::{fill, for_each};
use crate::schedule::{Failed, Step};

const FIRM: f32 = -1.0;

/// A job has this in every phase that iterates forces.
#[derive(Component, Clone, Default)]
pub(crate) struct Anchoring {
    /// By the nodes of the phase's graph, once they have been looked up.
    anchors: Option<BTreeMap<u32, NodeAnchor>>,
    pull: Recording,
    pub(super) snap: Recording,
    /// Work that brings the layout up to date with the anchors, and whether they have changed under it.
    pub(super) due: Option<(Recording, bool)>,
}

/// `Anchor` of `layout/steering/anchor.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::layout) struct Anchor {
    pub place: Vec3,
    pub node: u32,
    pub strength: Vec3,
    padding: u32,
}

pub(crate) fn bind_anchors(
    jobs: Query<(Entity, &mut Anchoring, Option<&mut Steering>, &LayoutPositions, &LayoutLevel, &LayoutBuffers)>,
    of_entities: Query<(Entity, &NodeAnchor)>,
    changed: Query<(Entity, &NodeAnchor), Changed<NodeAnchor>>,
    mut removed: RemovedComponents<NodeAnchor>,
    mut commands: Commands,
) {
    let has_news = removed.read().count() > 0 || !changed.is_empty();
    for (entity, error) in changed.iter().filter_map(|(entity, anchor)| Some((entity, anchor.check().err()?))) {
        commands.trigger(Failed { entity, error });
    }
    for (job, mut anchoring, mut steering, LayoutPositions { graph, .. }, level, buffers) in jobs {
        let is_asked =
            steering.as_mut().is_some_and(|it| std::mem::take(&mut it.bypass_change_detection().has_new_anchors));
        if !(has_news || is_asked || anchoring.anchors.is_none()) {
            continue;
        }
        let valid = of_entities.iter().filter(|(_, anchor)| anchor.check().is_ok());
        let mut anchors: BTreeMap<_, _> =
            valid.filter_map(|(entity, &anchor)| Some((graph.node_of(entity)?, anchor))).collect();
        if let Some(steering) = &steering {
            let given = steering.anchors.iter();
            anchors.extend(given.filter_map(|(&node, &anchor)| Some((steering.node_in(node, graph)?, anchor))));
        }
        if let Err(error) = anchoring.set(anchors, level, buffers) {
            commands.trigger(Failed { entity: job, error });
        }
    }
}

pub(crate) fn record_anchor_pull(mut jobs: Query<(&Anchoring, &mut Step)>) {
    for (anchoring, mut step) in jobs.iter_mut().filter(|(anchoring, _)| !anchoring.pull.is_empty()) {
        keep_size(&mut step);
        step.append(&anchoring.pull);
    }
}

pub(crate) fn record_anchor_snap(mut jobs: Query<(&Anchoring, &mut Step)>) {
    for (anchoring, mut step) in &mut jobs {
        step.append(&anchoring.snap);
    }
}

impl Anchoring {
    fn set(&mut self, anchors: BTreeMap<u32, NodeAnchor>, level: &LayoutLevel, buffers: &LayoutBuffers) -> Result<()> {
        let old = self.anchors.take();
        let anchors = self.anchors.insert(anchors);
        if old.as_ref().map_or(anchors.is_empty(), |old| old == anchors) {
            return Ok(());
        }
        // A node that has only lost its anchor may be about to leave the graph, which is no reason for heat.
        let is_moved = old.is_some_and(|old| anchors.iter().any(|(node, anchor)| old.get(node) != Some(anchor)));
        let has_springs = anchors.values().any(|anchor| anchor.strength.is_some());
        let (context, anchors) = (&buffers.context, buffers.context.upload(&on_level(anchors, level))?);
        let complete = |kernel: Kernel| buffers.spatial(kernel.with(shader!("layout/steering/anchor")));
        let dispatch = |kernel: Kernel| {
            for_each(context, complete(kernel), anchors.len(), |binder| {
                buffers.bind(binder).adjustable(&buffers.parameters).bind("anchors", &anchors)
            })
        };
        let pull = dispatch(kernel!("layout/steering/pull").constant("RELAXING", buffers.stiffness.is_some()))?;
        let mut pull = Recording::from(pull);
        if has_springs {
            let keep_heat = buffers.dispatch(&complete(kernel!("layout/steering/keep_heat", "lib/workgroup_reduce")));
            let keep_heat = keep_heat.adjustable(&buffers.parameters).bind("anchors", &anchors);
            pull.push(keep_heat.param("anchor_count", anchors.len() as u32).groups(1)?);
        }
        self.pull = pull.stage("anchor");
        self.snap = Recording::from(dispatch(kernel!("layout/steering/snap", "layout/lib/ties"))?).stage("snap");
        let mut work = fill(context, &buffers.ties, 0)?;
        work.append(&self.snap);
        self.due = Some((work, is_moved));
        Ok(())
    }
}

/// On each axis, a cluster is held at the mean of its nodes' firm anchors, or else pulled as all its nodes are.
fn on_level(anchors: &BTreeMap<u32, NodeAnchor>, level: &LayoutLevel) -> Vec<Anchor> {
    // For each axis, the weights and the weighted targets of the springs and of the firm ones.
    let mut sums = BTreeMap::<u32, [[(f64, f64); 2]; 3]>::new();
    for (&node, anchor) in anchors {
        let (cluster, share) = level.cluster_of(node);
        let weight = f64::from(anchor.strength.map_or(1.0, |strength| strength * share));
        for (kinds, target) in sums.entry(cluster).or_default().iter_mut().zip(anchor.target) {
            if let Some(target) = target {
                let (weights, targets) = &mut kinds[usize::from(anchor.strength.is_none())];
                (*weights, *targets) = (*weights + weight, *targets + weight * f64::from(target));
            }
        }
    }
    let of_cluster = |(node, axes): (u32, [[(f64, f64); 2]; 3])| {
        let held = axes.map(|[springs, firm]| match (springs, firm) {
            (_, (weights, targets)) if weights > 0.0 => (targets / weights, FIRM),
            ((weights, targets), _) if weights > 0.0 => (targets / weights, weights as f32),
            _ => (0.0, 0.0),
        });
        let (place, strength) = (held.map(|(place, _)| place as f32).into(), held.map(|(_, strength)| strength).into());
        Anchor { place, node, strength, padding: 0 }
    };
    sums.into_iter().map(of_cluster).collect()
}
