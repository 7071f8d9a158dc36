//! Turns each job's step into a batch of commands.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;

use super::job::{Job, fail};
use super::mailbox::Mailbox;
use super::outbox::{Encoded, Outbox, Reply};
use super::pace::{Meter, steps_in_batch};
use super::receive::receive_batch;
use super::resources::Staging;
use super::run::{Batch, Run};
use super::{FrameBudget, Inspect, Inspection, Planned, Profile, Step};
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Recording, StagingRing, Stopwatch};

/// Travels with a batch, and keeps what it uses from going back to the pool.
pub(super) struct Ticket {
    pub entity: Entity,
    pub epoch: u64,
    pub planned: Planned,
    pub batch: Batch,
    /// What each compute pass ran, where that is a step or a stage of a profiled job.
    pub laps: Vec<Option<(u32, Option<String>)>>,
    pub inspected: BTreeMap<String, Result<Buffer<u32>>>,
    step: Recording,
}

/// What encoding needs besides the ticket.
struct Setting {
    stopwatch: Option<Stopwatch>,
    gauges: Vec<Buffer<u32>>,
    profile: Option<Profile>,
    budget: FrameBudget,
    staging: StagingRing,
}

pub(super) fn order_batches(
    mut jobs: Query<(Entity, &Job, &mut Run, &Step, Option<&Inspect>, Option<&Profile>)>,
    staging: Option<Res<Staging>>,
    budget: Res<FrameBudget>,
    mailbox: Res<Mailbox>,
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
        let mut most_steps =
            run.steps_in_budget(*budget, running).min(steps_in_batch(run.planned().context().gpu(), step));
        if profile.is_some() {
            most_steps = most_steps.min(((laps - 2) / (step.len() + 1)) as u32);
        }
        let batch = match run.next_batch(step, most_steps, inspect.is_some()) {
            Ok(Some(batch)) => batch,
            Ok(None) => continue,
            Err(error) => {
                commands.entity(entity).queue(fail(error));
                continue;
            }
        };
        let planned = run.planned().clone();
        let mut inspected = BTreeMap::new();
        if let Some(Inspect(names)) = inspect.filter(|_| batch.inspects) {
            inspected.extend(names.iter().map(|name| (name.clone(), planned.buffer(name))));
            commands.entity(entity).remove::<(Inspect, Inspection)>();
        }
        let (epoch, step, gpu) = (job.epoch, Recording::clone(step), planned.context().gpu().clone());
        let mut ticket = Ticket { entity, epoch, planned, batch, laps: Vec::new(), inspected, step };
        let (stopwatch, gauges) = (run.stopwatch().cloned(), run.gauges());
        let setting = Setting { stopwatch, gauges, profile, budget: *budget, staging: staging.0.clone() };
        outbox.order(&mailbox, move || {
            // Each job has an encoder and an error scope of its own, so that it fails alone.
            let encoded = gpu.guard(|| encode(&mut ticket, &setting));
            let reply: Reply = Box::new(|world, downloaded, waited| receive_batch(world, ticket, downloaded, waited));
            (encoded, reply)
        });
    }
}

fn encode(ticket: &mut Ticket, setting: &Setting) -> Result<Encoded> {
    let (planned, stopwatch) = (&ticket.planned, setting.stopwatch.as_ref());
    let (label, gpu) = (Some(planned.name()), planned.context().gpu());
    let new_encoder = || gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
    let (mut pieces, mut encoder) = (Vec::new(), new_encoder());
    let (commands, last_flops) = commands(planned, &ticket.batch, &ticket.step, setting.profile, setting.budget);
    for lap in commands.chunk_by(|a, b| a.lap == b.lap) {
        let passes: Vec<_> = lap.chunk_by(|_, next| next.ends_piece.is_none()).collect();
        for (index, pass) in passes.iter().enumerate() {
            if let Some(flops) = pass[0].ends_piece {
                pieces.push((std::mem::replace(&mut encoder, new_encoder()).finish(), flops));
            }
            let (begins, ends) = (index == 0, index + 1 == passes.len());
            let timestamp_writes = stopwatch.and_then(|stopwatch| stopwatch.lap(ticket.laps.len(), begins, ends));
            let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
            pass.iter().try_for_each(|command| command.dispatch.encode(&mut compute))?;
        }
        ticket.laps.push(lap[0].lap.map(|(iteration, stage)| (iteration, stage.map(String::from))));
    }
    if let Some(stopwatch) = stopwatch.filter(|_| !ticket.laps.is_empty()) {
        stopwatch.resolve(&mut encoder, ticket.laps.len());
    }
    let outputs = planned.0.outline.reads.iter().filter(|_| ticket.batch.reads_output);
    let reads = setting.gauges.iter().chain(outputs).chain(ticket.inspected.values().flatten());
    let download = setting.staging.download(&mut encoder, reads)?;
    pieces.push((encoder.finish(), last_flops));
    Ok(Encoded { pieces, download })
}

struct Command<'a> {
    dispatch: &'a Dispatch,
    /// The lap that it is timed in.
    lap: Option<(u32, Option<&'a str>)>,
    /// If it begins a new piece, the flops of the one before.
    ends_piece: Option<u64>,
}

/// The batch's dispatches in order, and the flops of its last piece.
fn commands<'a>(
    planned: &'a Planned,
    batch: &'a Batch,
    step: &'a Recording,
    profile: Option<Profile>,
    budget: FrameBudget,
) -> (Vec<Command<'a>>, u64) {
    let (mut commands, mut meter) = (Vec::new(), Meter::new(planned.context().gpu()));
    let mut push = |dispatch: &'a Dispatch, lap, is_metered: bool| {
        let flops = if is_metered { dispatch.flops() } else { dispatch.stated_flops().unwrap_or(0) };
        commands.push(Command { dispatch, lap, ends_piece: meter.add(flops) });
    };
    batch.prelude.iter().flat_map(Recording::entries).for_each(|entry| push(&entry.dispatch, None, true));
    // A budget of time gives a batch several steps only once they have been measured to be brief, which beats a guess.
    let is_metered = batch.steps.len() == 1 || matches!(budget, FrameBudget::Steps(_));
    for (iteration, range) in &batch.steps {
        let mut lap = profile.map(|_| (*iteration, None));
        let entries = step.entries().iter().take(range.end).skip(range.start);
        for entry in entries.filter(|entry| entry.runs_in(*iteration)) {
            if profile == Some(Profile::Stages) {
                lap = Some((*iteration, Some(entry.stage())));
            }
            push(&entry.dispatch, lap, is_metered);
        }
        if range.end > step.len() {
            push(&planned.0.end_step, lap, false);
        }
    }
    if batch.works() {
        planned.0.outline.publish.entries().iter().for_each(|entry| push(&entry.dispatch, None, true));
    }
    (commands, meter.flops)
}
