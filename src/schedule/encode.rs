//! Turns each job's step into a batch of commands, and submits the frame's batches together.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use bevy_ecs::prelude::*;

use super::job::{Job, fail};
use super::mailbox::Mailbox;
use super::receive::receive_batch;
use super::resources::{Adopted, Staging};
use super::run::{Batch, Run};
use super::{FrameBudget, Inspect, Inspection, Planned, Profile, Step};
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Download, Recording, StagingRing};

/// Batches between encoding and their return.
#[derive(Resource, Default)]
pub(super) struct Outbox {
    encoded: Vec<(wgpu::CommandBuffer, Download, Ticket)>,
    /// The submit of each batch in flight, oldest first.
    pub in_flight: VecDeque<wgpu::SubmissionIndex>,
    pub submitted_last_frame: bool,
}

/// Travels with a batch, and keeps what it uses from going back to the pool.
pub(super) struct Ticket {
    pub entity: Entity,
    pub epoch: u64,
    pub planned: Planned,
    pub batch: Batch,
    /// What each compute pass ran, where that is a step or a stage of a profiled job.
    pub laps: Vec<Option<(u32, Option<String>)>>,
    pub inspected: BTreeMap<String, Result<Buffer<u32>>>,
    pub encoded_at: Instant,
    _step: Recording,
}

pub(super) fn encode_batches(
    mut jobs: Query<(Entity, &Job, &mut Run, &Step, Option<&Inspect>, Option<&Profile>)>,
    staging: Option<Res<Staging>>,
    budget: Res<FrameBudget>,
    mut outbox: ResMut<Outbox>,
    mut commands: Commands,
) {
    let Some(staging) = staging else { return };
    let mut jobs: Vec<_> = jobs.iter_mut().filter(|(_, job, ..)| !job.held).collect();
    jobs.sort_by_key(|(_, job, ..)| job.order);
    let running = jobs.iter().filter(|(_, _, run, ..)| !run.is_resting()).count() as u32;
    for (entity, job, mut run, step, inspect, profile) in jobs {
        let laps = run.stopwatch().map_or(0, |stopwatch| stopwatch.laps());
        let profile = profile.copied().filter(|_| laps > step.len() + 3);
        let mut most_steps = run.steps_in_budget(*budget, running);
        if profile.is_some() {
            most_steps = most_steps.min(((laps - 2) / (step.len() + 1)) as u32);
        }
        let encoded = run.next_batch(step, most_steps, inspect.is_some()).and_then(|batch| {
            let Some(batch) = batch else { return Ok(()) };
            let planned = run.planned().clone();
            let mut inspected = BTreeMap::new();
            if let Some(Inspect(names)) = inspect.filter(|_| batch.inspects) {
                inspected.extend(names.iter().map(|name| (name.clone(), planned.buffer(name))));
                commands.entity(entity).remove::<(Inspect, Inspection)>();
            }
            let (epoch, encoded_at, _step) = (job.epoch, Instant::now(), Recording::clone(step));
            let mut ticket = Ticket { entity, epoch, planned, batch, laps: Vec::new(), inspected, encoded_at, _step };
            // Each job has an encoder and an error scope of its own, so that it fails alone.
            let gpu = run.planned().context().gpu();
            let (buffer, download) = gpu.guard(|| encode(&run, step, profile, &staging.0, &mut ticket))?;
            outbox.encoded.push((buffer, download, ticket));
            Ok(())
        });
        if let Err(error) = encoded {
            commands.entity(entity).queue(fail(error));
        }
    }
}

fn encode(
    run: &Run,
    step: &Recording,
    profile: Option<Profile>,
    staging: &StagingRing,
    ticket: &mut Ticket,
) -> Result<(wgpu::CommandBuffer, Download)> {
    let planned = run.planned();
    let label = Some(planned.name());
    let mut encoder =
        planned.context().gpu().device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
    let dispatches = dispatches(planned, &ticket.batch, step, profile);
    for pass in dispatches.chunk_by(|a, b| a.0 == b.0) {
        let timestamp_writes = run.stopwatch().map(|stopwatch| stopwatch.lap(ticket.laps.len()));
        ticket.laps.push(pass[0].0.map(|(iteration, stage)| (iteration, stage.map(String::from))));
        let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
        pass.iter().try_for_each(|(_, dispatch)| dispatch.encode(&mut compute))?;
    }
    if let Some(stopwatch) = run.stopwatch().filter(|_| !ticket.laps.is_empty()) {
        stopwatch.resolve(&mut encoder, ticket.laps.len());
    }
    let gauges = run.gauges();
    let outputs = planned.0.outline.reads.iter().filter(|_| ticket.batch.reads_output);
    let download =
        staging.download(&mut encoder, gauges.iter().chain(outputs).chain(ticket.inspected.values().flatten()))?;
    Ok((encoder.finish(), download))
}

/// The batch's dispatches in order, each with the lap that it is timed in.
fn dispatches<'a>(
    planned: &'a Planned,
    batch: &'a Batch,
    step: &'a Recording,
    profile: Option<Profile>,
) -> Vec<(Option<(u32, Option<&'a str>)>, &'a Dispatch)> {
    let untimed = |recording: &'a Recording| recording.entries().iter().map(|entry| (None, &entry.dispatch));
    let mut dispatches: Vec<_> = batch.prelude.iter().flat_map(untimed).collect();
    for (iteration, range) in &batch.steps {
        let mut lap = profile.map(|_| (*iteration, None));
        let entries = step.entries().iter().take(range.end).skip(range.start);
        for entry in entries.filter(|entry| entry.runs_in(*iteration)) {
            if profile == Some(Profile::Stages) {
                lap = Some((*iteration, Some(entry.stage())));
            }
            dispatches.push((lap, &entry.dispatch));
        }
        if range.end > step.len() {
            dispatches.push((lap, &planned.0.end_step));
        }
    }
    if batch.works() {
        dispatches.extend(untimed(&planned.0.outline.publish));
    }
    dispatches
}

pub(super) fn submit_batches(
    gpu: Option<Res<Adopted>>,
    mailbox: Res<Mailbox>,
    mut outbox: ResMut<Outbox>,
    mut commands: Commands,
) {
    outbox.submitted_last_frame = !outbox.encoded.is_empty();
    let Some(Adopted(gpu)) = gpu.as_deref().filter(|_| outbox.submitted_last_frame) else { return };
    let (buffers, batches): (Vec<_>, Vec<_>) =
        outbox.encoded.drain(..).map(|(buffer, download, ticket)| (buffer, (download, ticket))).unzip();
    let entities: Vec<_> = batches.iter().map(|(_, ticket)| ticket.entity).collect();
    gpu.count(|usage| usage.submits += 1);
    let submitted = gpu.guard(|| {
        let submission = gpu.queue().submit(buffers);
        for (download, ticket) in batches {
            outbox.in_flight.push_back(submission.clone());
            let promise = mailbox.promise();
            download.on_arrival(move |downloaded| {
                let waited = ticket.encoded_at.elapsed();
                promise.keep(move |world| receive_batch(world, ticket, downloaded, waited));
            });
        }
        Ok(())
    });
    if let Err(error) = submitted {
        for entity in entities {
            commands.entity(entity).queue(fail(error.clone()));
        }
    }
}
