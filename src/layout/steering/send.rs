//! Brings the plan that runs up to date with its pins, moves, anchors and options, ahead of its next step. A plan's graph
//! may be older than the entity's, so what is asked of a node that it lacks waits for a later plan.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::anchoring::Anchoring;
use super::requests::Steering;
use crate::gpu::{Buffer, Dispatch, Kernel, Recording, kernel};
use crate::layout::buffers::{LayoutBuffers, LayoutPositions};
use crate::layout::models::LEAST_HEAT;
use crate::layout::point::{FARTHEST, vec3_of};
use crate::layout::stages::packing::Packing;
use crate::layout::stages::statistics::LayoutStats;
use crate::layout::tuning::Tuning;
use crate::schedule::{BatchState, Failed, Interrupt, Status};
use crate::{Error, Graph, Result};

/// A job has this in its last phase, which is the one that takes requests.
#[derive(Component, Clone)]
pub(crate) struct Steerable {
    edit: Kernel,
    /// Sets the layout going with the parameter `heat`.
    wake: Dispatch,
    last_places: Option<LastPlaces>,
    is_resumed: bool,
    /// Those on the device, once the plan has been given any that it inherits.
    pins: Option<BTreeSet<u32>>,
}

/// Where the nodes were before the job started afresh, for those that are pinned.
#[derive(Clone)]
pub(crate) struct LastPlaces {
    pub graph: Graph,
    pub positions: Buffer<f32>,
    pub dim: usize,
    /// It fits them to the new model.
    pub factor: f32,
}

/// `Edit` of `layout/steering/edit.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::layout) struct Edit {
    pub position: Vec3,
    pub moved: u32,
    pub node: u32,
    pub pinned: u32,
    pub last_row: u32,
    padding: u32,
}

const TO_POSITION: u32 = 1;
const TO_LAST_PLACE: u32 = 2;

impl Steerable {
    /// Has the kernels compiled with the plan, so that no request waits for them.
    pub(crate) fn new(buffers: &LayoutBuffers, last_places: Option<LastPlaces>, is_resumed: bool) -> Result<Self> {
        let edit = buffers.spatial(kernel!("layout/steering/edit"));
        buffers.context.prepare(&edit)?;
        buffers.parameters.set("heat", 0.0);
        let wake = buffers.dispatch(&buffers.spatial(kernel!("layout/steering/wake", "layout/lib/change")));
        let wake = wake.adjustable(&buffers.parameters).groups(1)?;
        Ok(Self { edit, wake, last_places, is_resumed, pins: None })
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct SteeredJob {
    entity: Entity,
    phase: &'static mut Steerable,
    tuning: &'static mut Tuning,
    anchoring: &'static mut Anchoring,
    positions: &'static LayoutPositions,
    buffers: &'static LayoutBuffers,
    stats: &'static LayoutStats,
    packing: Option<&'static Packing>,
    status: &'static Status,
    state: &'static BatchState,
}

pub(crate) fn steer_layouts(jobs: Query<(SteeredJob, Option<&mut Steering>)>, mut commands: Commands) {
    for (mut job, mut steering) in jobs {
        let mut unsteered = Steering::default();
        match job.take_work(steering.as_mut().map_or(&mut unsteered, |it| it.bypass_change_detection())) {
            Ok(work) if work.is_empty() => {}
            Ok(work) => {
                let steps = if job.buffers.count == 0 { 0 } else { job.tuning.model.lock().settings.steps().count() };
                commands.entity(job.entity).try_insert(Interrupt { work, steps });
            }
            Err(error) => commands.trigger(Failed { entity: job.entity, error }),
        }
    }
}

impl SteeredJobItem<'_, '_> {
    fn take_work(&mut self, steering: &mut Steering) -> Result<Recording> {
        let is_new = self.phase.pins.is_none();
        if is_new {
            let late = take(&mut steering.late_moves).into_iter().filter(|_| !self.phase.is_resumed);
            steering.moves = late.chain(take(&mut steering.moves)).collect();
        }
        let moves = self.take_moves(steering);
        let reheats = take(&mut steering.reheat) || !moves.is_empty();
        let anchoring = self.anchoring.due.take();
        let mut heat = self.tuning.bypass_change_detection().heat.take();
        if let Some((_, is_moved)) = anchoring.as_ref().filter(|_| !is_new) {
            heat = Some(if *is_moved { 1.0 } else { heat.unwrap_or(LEAST_HEAT) });
        }
        // A pin alone is no reason for a finished layout to run again, so it waits for one.
        let runs = reheats || heat.is_some() || !matches!(self.status, Status::Finished(_));
        let mut work = Recording::default();
        if let Some(heat) = heat {
            self.buffers.parameters.set("heat", heat);
            work.push(self.phase.wake.clone());
        }
        let is_due = reheats || anchoring.is_some();
        work.append(&anchoring.map(|(work, _)| work).unwrap_or_default());
        if is_new || is_due || (runs && steering.has_new_pins) {
            self.send_edits(steering, &moves, is_due, reheats, &mut work)?;
        }
        Ok(work)
    }

    /// The moves that this plan can make, by its own nodes.
    fn take_moves(&self, steering: &mut Steering) -> BTreeMap<u32, Vec3> {
        let (mut moves, dim) = (BTreeMap::new(), self.buffers.dim);
        for (node, position) in take(&mut steering.moves) {
            let is_valid = position.len() == dim && position.iter().all(|value| value.abs() <= FARTHEST);
            // The next plan may have another dimension.
            let may_suit_next = self.state.is_overtaken && position.len() == 5 - dim;
            match steering.node_in(node, &self.positions.graph) {
                Some(own) if is_valid => {
                    moves.insert(own, vec3_of(&position));
                    steering.late_moves.extend(self.state.is_overtaken.then_some((node, position)));
                }
                Some(_) if !may_suit_next => {
                    let needs = format!("{dim} coordinates within {FARTHEST:e}");
                    let reason = format!("node {node} needs {needs}, not {position:?}");
                    steering.refused = Some(Error::invalid("position", reason));
                }
                _ => _ = steering.moves.insert(node, position),
            }
        }
        moves
    }

    /// Adds the work that changes the pins and makes the `moves`. If `is_due`, there is work even without any.
    fn send_edits(
        &mut self,
        steering: &mut Steering,
        moves: &BTreeMap<u32, Vec3>,
        is_due: bool,
        reheats: bool,
        work: &mut Recording,
    ) -> Result<()> {
        let (graph, has_new_pins, old) =
            (&self.positions.graph, take(&mut steering.has_new_pins), self.phase.pins.take());
        let pins: BTreeSet<u32> = match &old {
            Some(old) if !has_new_pins => old.clone(),
            _ => steering.pinned.iter().filter_map(|&node| steering.node_in(node, graph)).collect(),
        };
        let (last_places, no_pins) = (self.phase.last_places.take(), BTreeSet::new());
        let changed = pins.symmetric_difference(old.as_ref().unwrap_or(&no_pins)).chain(moves.keys());
        let edit = |&node: &u32| {
            let edit = Edit { node, pinned: pins.contains(&node).into(), ..Edit::default() };
            match (moves.get(&node), last_places.as_ref().and_then(|last| graph.same_node(node, &last.graph))) {
                (Some(&position), _) => Edit { position, moved: TO_POSITION, ..edit },
                (None, Some(last_row)) => Edit { last_row, moved: TO_LAST_PLACE, ..edit },
                (None, None) => edit,
            }
        };
        let edits: Vec<Edit> = changed.collect::<BTreeSet<_>>().into_iter().map(edit).collect();
        let (pinned, gains_pins) = (pins.len() as u32, old.is_some_and(|old| !pins.is_subset(&old)));
        self.phase.pins = Some(pins);
        if edits.is_empty() && !is_due {
            return Ok(());
        }
        if let Some(packing) = self.packing.filter(|_| gains_pins) {
            work.append(&packing.adopt_sizes);
        }
        let buffers = self.buffers;
        let (last_positions, last_dim, factor) =
            last_places.as_ref().map_or((&buffers.published, 0, 1.0), |last| (&last.positions, last.dim, last.factor));
        let steer = (buffers.dispatch(&self.phase.edit))
            .bind("edits", &buffers.context.upload(&edits)?)
            .bind("last_positions", last_positions)
            .param("last_dim", last_dim as u32)
            .param("factor", factor)
            .param("edit_count", edits.len() as u32)
            .param("pinned", pinned)
            .param("reheat", reheats);
        work.push(steer.threads(edits.len().max(1))?);
        work.append(&self.anchoring.snap);
        work.push(self.stats.measure.clone());
        Ok(())
    }
}
