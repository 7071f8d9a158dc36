//! Reads the positions of the layouts that are followed, fitted or asked for, after each batch.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_platform::time::Instant;

use super::at_node::Followers;
use super::easing::{Bounds, Easing};
use super::fit::Fit;
use super::follower::{Follower, Motion};
use super::gather::{Gather, GatherKernel};
use super::leaders::{ByEntity, Leaders};
use super::live_positions::LivePositions;
use super::reading::{LANES, PendingRead, Reading, Subject};
use crate::graph::{IndexMap, NodeId};
use crate::layout::{ExtentBuffer, LayoutBuffers, LayoutPositions};
use crate::schedule::external::{Background, ExternalWork, PublishedBuffers};
use crate::schedule::{Device, Failed, FrameBudget, OnGraph};
use crate::{Graph, Result};

/// Up to this many nodes, and this many more for each follower, a copy of all costs less than picking some out.
const FEW_NODES: usize = 4096;
const NODES_PER_FOLLOWER: usize = 4;
/// The seconds in which followers reach a position: the least, and the most where reads are slow to come.
const EASING: [f32; 2] = [0.1, 0.5];
/// A longer frame counts as this, so that a jump is spread over several however slow they are.
const LONGEST_FRAME: f32 = 1.0 / 60.0;

/// On a layout whose positions are wanted.
#[derive(Component, Default)]
pub(super) struct Reader {
    /// Something wants positions that no read so far will bring.
    pub is_outdated: bool,
    pub followers: usize,
    /// The reading that has come in this frame.
    pub arrived: Option<Arc<Reading>>,
    pub motion: Motion,
    /// The extent of the latest reading, which the motion's bounds approach.
    pub extent: Option<Bounds>,
    easing: Easing,
    /// The seconds that the next reading has been awaited.
    waited: f32,
    in_flight: VecDeque<PendingRead>,
    /// The lane of the next read.
    lane: usize,
    /// What the latest read was of.
    graph: Option<Graph>,
    batches: u64,
    gather: Option<Gather>,
}

/// The length of this frame, for easing. In lockstep it is infinite, so everything arrives at once.
#[derive(Resource, Default)]
pub(super) struct FrameTime {
    pub seconds: f32,
    began: Option<Instant>,
}

pub(super) fn measure_frame(mut time: ResMut<FrameTime>, budget: Res<FrameBudget>) {
    time.seconds = match *budget {
        FrameBudget::Lockstep(_) => f32::INFINITY,
        _ => {
            let now = Instant::now();
            time.began.replace(now).map_or(0.0, |began| (now - began).as_secs_f32().min(LONGEST_FRAME))
        }
    };
}

pub(super) fn attach_readers(
    layouts: Query<
        (Entity, Option<&OnGraph>, Has<Reader>, (Has<Followers>, Has<Fit>, Has<LivePositions>)),
        Or<(With<LayoutPositions>, With<Reader>)>,
    >,
    leaders: Res<Leaders>,
    mut commands: Commands,
) {
    for (entity, on_graph, has_reader, reasons) in layouts {
        let leads = on_graph.is_some_and(|on_graph| leaders.of(on_graph.0) == Some(entity));
        match (leads || reasons != (false, false, false), has_reader) {
            (true, false) => _ = commands.entity(entity).try_insert(Reader { is_outdated: true, ..Reader::default() }),
            (false, true) => _ = commands.entity(entity).try_remove::<Reader>(),
            _ => {}
        }
    }
}

pub(super) fn receive_positions(
    layouts: Query<(Entity, &mut Reader, Option<&mut LivePositions>, Has<LayoutPositions>)>,
    device: If<Res<Device>>,
    time: Res<FrameTime>,
    mut commands: Commands,
) {
    for (entity, mut reader, live, has_plan) in layouts {
        // It would keep the memory of a plan that is gone.
        reader.gather.take_if(|_| !has_plan);
        // A lost device may never answer.
        reader.in_flight.retain(|read| read.gpu.is_same(device.gpu()));
        reader.arrived = reader.take_newest(time.seconds).unwrap_or_else(|error| {
            commands.trigger(Failed { entity, error });
            None
        });
        reader.ease(time.seconds);
        if let Some(mut live) = live
            && let Some(reading) = reader.arrived.as_ref().filter(|reading| reading.subject.is_whole)
        {
            live.0 = Some(reading.clone());
        }
    }
}

impl Reader {
    fn take_newest(&mut self, seconds: f32) -> Result<Option<Arc<Reading>>> {
        self.waited = if self.in_flight.is_empty() { 0.0 } else { self.waited + seconds };
        let mut newest = None;
        while let Some(downloaded) = self.in_flight.front_mut().and_then(|read| read.reply.take()) {
            newest = self.in_flight.pop_front().map(|read| (read, downloaded));
        }
        newest.map(|(read, downloaded)| read.decode(&downloaded?).map(Arc::new)).transpose()
    }

    fn ease(&mut self, seconds: f32) {
        if let Some(reading) = &self.arrived {
            // So followers are still moving when the next one comes, even if it is late.
            self.easing.restart((2.0 * std::mem::take(&mut self.waited)).clamp(EASING[0], EASING[1]));
            (self.motion.is_flat, self.extent) = (reading.subject.dim == 2, reading.extent);
        }
        let Motion { share, bounds, .. } = &mut self.motion;
        *share = self.easing.advance(seconds);
        *bounds = self.extent.map(|extent| bounds.map_or(extent, |bounds| bounds.approach(extent, *share)));
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct ReadLayout {
    entity: Entity,
    reader: &'static mut Reader,
    published: PublishedBuffers,
    positions: Ref<'static, LayoutPositions>,
    buffers: Option<&'static LayoutBuffers>,
    fit: Option<Ref<'static, Fit>>,
    live: Option<Ref<'static, LivePositions>>,
}

/// A read that is about to be sent.
struct Request<'w, 's> {
    layout: ReadLayoutItem<'w, 's>,
    subject: Subject,
    is_starting: bool,
    /// From the graph of the read before, unless the nodes must be looked up.
    renumbering: Option<IndexMap>,
}

pub(super) fn request_positions(
    mut layouts: Query<ReadLayout>,
    followers: Query<(Entity, &mut Follower)>,
    mut external: If<ExternalWork>,
    background: Background,
    mut kernel: Local<GatherKernel>,
    mut commands: Commands,
) {
    kernel.forget_other_devices(external.gpu());
    let due = layouts.iter_mut().filter_map(|layout| Request::if_due(layout, &mut kernel, &external, &background));
    let mut requests: ByEntity<_> = due.map(|request| (request.layout.entity, request)).collect();
    if requests.is_empty() {
        return;
    }
    for (entity, mut follower) in followers {
        let Some(request) = follower.layout.and_then(|layout| requests.get_mut(layout)) else { continue };
        let Request { subject: Subject { graph, lane, nodes, .. }, renumbering, .. } = request;
        let carried = follower.node.and_then(|node| renumbering.as_ref()?.new(node));
        follower.node = carried.or_else(|| graph.node_of(follower.id.as_deref().map_or(entity.into(), NodeId::clone)));
        follower.ask(*lane, nodes);
    }
    for request in requests.into_values() {
        let entity = request.layout.entity;
        request.send(&mut external).unwrap_or_else(|error| commands.trigger(Failed { entity, error }));
    }
}

impl<'w, 's> Request<'w, 's> {
    fn if_due(
        mut layout: ReadLayoutItem<'w, 's>,
        kernel: &mut GatherKernel,
        external: &ExternalWork,
        background: &Background,
    ) -> Option<Self> {
        let ReadLayoutItem { reader, published, positions, fit, live, .. } = &mut layout;
        reader.is_outdated |= positions.is_changed()
            || fit.as_ref().is_some_and(|fit| fit.is_added())
            || live.as_ref().is_some_and(|live| live.is_changed() && live.0.is_none());
        let (planned, batches) = published.get()?;
        if !(reader.is_outdated || batches != reader.batches) || reader.in_flight.len() == LANES {
            return None;
        }
        let (graph, is_followed) = (&positions.graph, reader.followers > 0);
        let is_small = graph.node_count() <= FEW_NODES + NODES_PER_FOLLOWER * reader.followers;
        let is_whole = live.is_some() || (is_followed && is_small);
        if is_followed && !is_whole && !kernel.is_ready(external, background) {
            return None;
        }
        let (lane, is_starting) = (reader.lane, planned.is_preparatory());
        (reader.is_outdated, reader.batches) = (false, batches);
        let before = reader.graph.replace(graph.clone());
        let renumbering = before.filter(|before| graph.shares_lineage(before)).map(|before| graph.nodes_from(&before));
        let nodes = Vec::with_capacity(reader.followers);
        let subject = Subject { graph: graph.clone(), dim: positions.dim, lane, nodes, is_whole };
        Some(Self { layout, subject, is_starting, renumbering })
    }

    fn send(self, external: &mut ExternalWork) -> Result<()> {
        let Self { layout: ReadLayoutItem { mut reader, positions, buffers, fit, .. }, subject, is_starting, .. } =
            self;
        let gathers = !subject.is_whole && !subject.nodes.is_empty();
        reader.gather.take_if(|gather| !(gathers && gather.serves(&positions, &subject.nodes)));
        if gathers && reader.gather.is_none() {
            reader.gather = Some(Gather::new(external, &positions, &subject.nodes)?);
        }
        let rows = match &reader.gather {
            Some(gather) => Some(gather.gathered.clone()),
            None => subject.is_whole.then(|| positions.buffer.clone()),
        };
        let extent = fit.and(buffers).map(ExtentBuffer::of);
        let reads = rows.iter().map(|rows| rows.cast()).chain(extent.iter().map(ExtentBuffer::words)).collect();
        let work = reader.gather.iter().map(|gather| gather.dispatch.clone()).collect();
        let (gpu, reply) = (external.gpu().clone(), external.run_and_read(work, reads));
        reader.lane = (reader.lane + 1) % LANES;
        reader.in_flight.push_back(PendingRead { subject, gpu, rows, extent, is_starting, reply });
        Ok(())
    }
}
