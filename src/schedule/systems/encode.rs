//! [`Encode`](crate::schedule::EngineSet::Encode): each job's step becomes a batch of commands.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;

use super::failure::fail;
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Downloaded, Gpu, Recording, StagingRing, Stopwatch};
use crate::schedule::components::batch_state::{Batch, BatchState};
use crate::schedule::components::job::Job;
use crate::schedule::components::requests::Hold;
use crate::schedule::pace::{Meter, steps_in_batch};
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::{BatchInFlight, Reply, ReturnedBatch};
use crate::schedule::resources::submit_queue::{CommandBuffers, DeviceWork, SubmitQueue};
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{FrameBudget, Inspect, Inspection, Interrupt, Paused, Planned, Profile, Step};

pub(crate) fn take_requests(
    jobs: Query<(Entity, &mut BatchState, Option<Ref<Paused>>, Option<&Interrupt>)>,
    mut commands: Commands,
) {
    for (entity, mut state, paused, interrupt) in jobs {
        if state.planned.is_preparatory() {
            continue;
        }
        // A job that started again while it was held stays held, and the steps that it may take are the new plan's.
        if paused.is_some() && state.is_overtaken {
            state.cursor.hold = Some(Hold::AfterSteps(0));
        } else if paused.as_ref().is_none_or(|paused| paused.is_changed() || state.cursor.hold.is_none()) {
            state.cursor.hold = paused.map(|paused| paused.0.clone());
        }
        if let Some(Interrupt { work, steps }) = interrupt {
            commands.entity(entity).try_remove::<Interrupt>();
            if let Err(error) = state.interrupt(work, *steps) {
                commands.entity(entity).queue_silenced(fail(error));
            }
        }
    }
}

pub(crate) fn queue_batches(
    mut jobs: Query<(Entity, &mut Job, &mut BatchState, &Step, Option<&Inspect>, Option<&Profile>)>,
    device: If<Res<ActiveDevice>>,
    budget: Res<FrameBudget>,
    tasks: Res<Tasks>,
    mut queue: ResMut<SubmitQueue>,
    mut commands: Commands,
) {
    let mut jobs: Vec<_> = jobs.iter_mut().filter(|(_, job, ..)| !job.is_held).collect();
    jobs.sort_by_key(|(_, job, ..)| job.order);
    let running = jobs.iter().filter(|(_, _, state, ..)| !state.cursor.is_resting()).count() as u32;
    for (job, mut record, mut state, step, inspect, profile) in jobs {
        let laps = state.stopwatch.as_ref().map_or(0, Stopwatch::laps);
        let profile = profile.copied().filter(|_| laps > step.len() + 3);
        let mut most_steps = state.steps_in_budget(*budget, running).min(steps_in_batch(&device.gpu, step));
        if profile.is_some() {
            most_steps = most_steps.min(((laps - 2) / (step.len() + 1)) as u32);
        }
        let steps_left = budget.is_lockstep().then_some(&mut record.steps_left);
        let batch = match state.next_batch(step, most_steps, inspect.is_some(), steps_left) {
            Ok(Some(batch)) => batch,
            Ok(None) => continue,
            Err(error) => {
                commands.entity(job).queue_silenced(fail(error));
                continue;
            }
        };
        let (planned, mut inspected) = (state.planned.clone(), BTreeMap::new());
        if let Some(Inspect(names)) = inspect.filter(|_| batch.inspects) {
            inspected.extend(names.iter().map(|name| (name.clone(), planned.buffer(name))));
            commands.entity(job).try_remove::<(Inspect, Inspection)>();
        }
        let sent =
            BatchInFlight { job, planned, batch, step: Recording::clone(step), laps: Vec::new(), inspected, tally: 0 };
        let (stopwatch, always_read, staging) = (state.stopwatch.clone(), state.always_read(), device.staging.clone());
        queue.push(&tasks, QueuedBatch { sent, stopwatch, always_read, profile, budget: *budget, staging });
    }
}

pub(crate) fn encode_queue(device: If<Res<ActiveDevice>>, queue: ResMut<SubmitQueue>) {
    let SubmitQueue { pending, encoded, .. } = queue.into_inner();
    encoded.extend(pending.drain(..).map(|pending| pending.encode(&device.gpu)));
}

/// A batch, with all that encoding needs.
struct QueuedBatch {
    sent: BatchInFlight,
    stopwatch: Option<Stopwatch>,
    always_read: Vec<Buffer<u32>>,
    profile: Option<Profile>,
    budget: FrameBudget,
    staging: StagingRing,
}

impl DeviceWork for QueuedBatch {
    fn encode(&mut self, gpu: &Gpu) -> Result<CommandBuffers> {
        let sent = &mut self.sent;
        let planned = &sent.planned;
        let _span = tracing::debug_span!(parent: &planned.0.span, "encode", steps = sent.batch.steps.len()).entered();
        let label = Some(planned.name());
        let new_encoder = || gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let (mut pieces, mut encoder) = (Vec::new(), new_encoder());
        let (commands, last_flops) = commands(planned, &sent.batch, &sent.step, self.profile, self.budget);
        let laps: Vec<_> = commands.chunk_by(|a, b| a.lap == b.lap).collect();
        let queries = self.stopwatch.as_ref().filter(|_| !laps.is_empty()).map(|stopwatch| stopwatch.start(laps.len()));
        for lap in laps {
            let passes: Vec<_> = lap.chunk_by(|_, next| next.ends_piece.is_none()).collect();
            for (index, pass) in passes.iter().enumerate() {
                if let Some(flops) = pass[0].ends_piece {
                    pieces.push((std::mem::replace(&mut encoder, new_encoder()).finish(), flops));
                }
                let (begins, ends) = (index == 0, index + 1 == passes.len());
                let timestamp_writes = queries.as_ref().and_then(|queries| queries.lap(sent.laps.len(), begins, ends));
                let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
                pass.iter().try_for_each(|command| command.dispatch.encode(&mut compute))?;
            }
            sent.laps.push(lap[0].lap.map(|(iteration, stage)| (iteration, stage.map(String::from))));
        }
        queries.inspect(|queries| queries.resolve(&mut encoder));
        sent.tally = planned.context().expect_tally(commands.iter().filter(|it| it.is_tallied(planned)).count() as u32);
        let outputs = planned.0.work.reads.iter().filter(|_| sent.batch.reads_output);
        let reads = self.always_read.iter().chain(outputs).chain(sent.inspected.values().flatten());
        let download = self.staging.download(&mut encoder, reads)?;
        pieces.push((encoder.finish(), last_flops));
        Ok(CommandBuffers { pieces, download })
    }

    fn reply(self: Box<Self>, downloaded: Result<Downloaded>) -> Option<Reply> {
        Some(Reply::Batch(Box::new(ReturnedBatch { sent: self.sent, downloaded })))
    }
}

struct Command<'a> {
    dispatch: &'a Dispatch,
    /// The lap that it is timed in.
    lap: Option<(u32, Option<&'a str>)>,
    /// If it begins a new piece, the flops of the one before.
    ends_piece: Option<u64>,
}

impl Command<'_> {
    fn is_tallied(&self, planned: &Planned) -> bool {
        [&planned.0.end_step, &planned.0.tally].into_iter().any(|counted| std::ptr::eq(counted, self.dispatch))
    }
}

/// Has the last command count, so that the host notices a piece that the device gave up.
fn end_piece<'a>(commands: &mut Vec<Command<'a>>, planned: &'a Planned) {
    if let Some(&Command { lap, .. }) = commands.last().filter(|last| !last.is_tallied(planned)) {
        commands.push(Command { dispatch: &planned.0.tally, lap, ends_piece: None });
    }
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
        let ends_piece = meter.add(flops).inspect(|_| end_piece(&mut commands, planned));
        commands.push(Command { dispatch, lap, ends_piece });
    };
    batch.prelude.iter().flat_map(Recording::entries).for_each(|entry| push(&entry.dispatch, None, true));
    // A budget of time gives a batch several steps only once they have been measured to be brief, which beats a guess.
    let is_metered = batch.steps.len() == 1 || !matches!(budget, FrameBudget::Time(_));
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
        planned.0.work.publish.entries().iter().for_each(|entry| push(&entry.dispatch, None, true));
    }
    end_piece(&mut commands, planned);
    (commands, meter.flops)
}
