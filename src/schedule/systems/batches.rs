//! What comes back from a plan that runs: its batches, and what workers make of their readbacks.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;

use super::decode::decode;
use super::failure::fail;
use super::memory::{fail_or_queue, retire_plan};
use crate::gpu::{Control, Downloaded, IN_BROWSER};
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::task::Decoding;
use crate::schedule::erased::ErasedOutput;
use crate::schedule::pace::BatchTime;
use crate::schedule::planner::Checkpoint;
use crate::schedule::resources::device::ActiveDevice;
use crate::schedule::resources::replies::{BatchInFlight, Decoded, Inbox, Reply, ReturnedBatch, wanted};
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Inspection, Lap, Planned, Profile, Progress, Readback, Status, Timings};
use crate::{Error, Result};

// These are the codes of `lib/launch.wgsl`.
const FAULT_LOOP_CUT: u32 = 1;
const FAULT_NOT_FINITE: u32 = 2;

pub(super) fn begin_phase(state: BatchState) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        let plan = &state.planned.0;
        // An observer may have taken the algorithm off since the reply was read.
        let Some(mut progress) = job.get_mut::<Progress>() else { return };
        (progress.phase, progress.iteration, progress.limit) = (plan.index, 0, state.cursor.limit);
        // A browser has no other thread, and would report a failure too late.
        if let Some(plan_ahead) = plan.work.plan_ahead.clone().filter(|_| !IN_BROWSER) {
            let (planner, span) = (plan.planner.clone(), tracing::info_span!(parent: &plan.span, "plan"));
            job.resource::<Tasks>().start_early(move || span.in_scope(|| plan_ahead(&planner)));
        }
        match plan.work.provides.clone().filter(|_| plan.algorithm.chains()) {
            Some(array) => job.insert((state.planned.clone(), state, array)),
            None => job.insert((state.planned.clone(), state)),
        };
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct RunningJob {
    entity: Entity,
    state: &'static mut BatchState,
    decoding: &'static mut Decoding,
    progress: &'static mut Progress,
    is_profiled: Has<Profile>,
}

pub(crate) fn receive_batches(
    mut inbox: ResMut<Inbox>,
    mut jobs: Query<RunningJob>,
    device: If<Res<ActiveDevice>>,
    tasks: Res<Tasks>,
    mut commands: Commands,
) {
    for returned in inbox.batches.drain(..) {
        let Ok(mut job) = jobs.get_mut(returned.sent.job) else { continue };
        let (planned, version) = (returned.sent.planned.clone(), returned.sent.batch.version);
        let readback = match job.state.planned.is_same(&planned) {
            true => account_for(&mut job, returned, &mut commands),
            false if job.state.inherits(&returned.sent.batch) => {
                account_for_replaced(&mut job, returned, &mut commands)
            }
            false => continue,
        };
        match readback {
            Ok(Some(readback)) => {
                let is_amended = job.state.is_amended(version);
                let work = decode(planned, version, is_amended, readback, device.staging.clone(), job.is_profiled);
                job.decoding.0.retain(|task| !task.is_answered());
                job.decoding.0.push(tasks.spawn(job.entity, Reply::Output, work));
            }
            Ok(None) => {}
            Err(error) => _ = commands.entity(job.entity).queue_silenced(fail(error)),
        }
    }
}

/// Publishes what a batch says of progress, times and buffers. Returns its readback, if that is to be decoded.
fn account_for(job: &mut RunningJobItem, returned: ReturnedBatch, commands: &mut Commands) -> Result<Option<Readback>> {
    let ReturnedBatch { sent, downloaded } = returned;
    let downloaded = Arc::new(downloaded?);
    let control = checked_control(&sent, &downloaded)?;
    let stopwatch = job.state.stopwatch.as_ref();
    let times = stopwatch.map(|stopwatch| stopwatch.times(&downloaded, sent.laps.len())).transpose()?.flatten();
    let time = BatchTime { on_device: times.as_ref().map(|times| times.iter().sum()), waited: downloaded.waited() };
    let before = job.state.control().iteration;
    let stop = job.state.returned(&sent.batch, control, time)?;

    let (progress, newest) = (&mut *job.progress, job.state.control());
    (progress.iteration, progress.limit, progress.residual) =
        (newest.iteration, job.state.cursor.limit, newest.residual);
    progress.gpu_time += job.state.time_added(time);
    if !sent.planned.is_preparatory() {
        progress.steps += u64::from(newest.iteration.saturating_sub(before));
    }
    if job.is_profiled && !sent.planned.is_preparatory() {
        let adapter = &sent.planned.context().gpu().info().name;
        let refusal = || format!("the timestamps of {adapter} are zero or absurd, and a profile needs them");
        let times = times.ok_or_else(|| Error::UnsupportedDevice(refusal()))?;
        let lap = |(label, time): (Option<_>, _)| label.map(|(iteration, stage)| Lap { iteration, stage, time });
        let ran = |lap: &Lap| control.done == 0 || lap.iteration < control.iteration;
        let laps: Vec<_> = sent.laps.into_iter().zip(times).filter_map(lap).filter(ran).collect();
        let add = |mut job: EntityWorldMut| job.entry::<Timings>().or_default().get_mut().laps.extend(laps);
        commands.entity(job.entity).queue_silenced(add);
    }
    if sent.batch.inspects {
        commands.entity(job.entity).try_insert(Inspection { buffers: sent.inspected, downloaded: downloaded.clone() });
    }
    // A batch can look like the last when it is encoded, and not be.
    let is_wanted = sent.batch.reads_output && (stop.is_some() || sent.planned.keeps_checkpoints());
    Ok(is_wanted.then_some(Readback { buffers: downloaded, iterations: control.iteration, stop }))
}

/// A batch of a plan that another has taken over from still has its steps, and perhaps a checkpoint.
fn account_for_replaced(
    job: &mut RunningJobItem,
    returned: ReturnedBatch,
    commands: &mut Commands,
) -> Result<Option<Readback>> {
    let ReturnedBatch { sent, downloaded } = returned;
    let downloaded = Arc::new(downloaded?);
    let control = checked_control(&sent, &downloaded)?;
    job.progress.steps += sent.batch.steps.iter().filter(|&&(step, _)| step < control.iteration).count() as u64;
    if sent.batch.inspects {
        commands.entity(job.entity).try_insert(Inspection { buffers: sent.inspected, downloaded: downloaded.clone() });
    }
    Ok(sent.batch.reads_output.then_some(Readback { buffers: downloaded, iterations: control.iteration, stop: None }))
}

/// The control block after a batch, unless it shows a failure.
fn checked_control(sent: &BatchInFlight, downloaded: &Downloaded) -> Result<Control> {
    let control: Control = downloaded.get(sent.planned.context().control())?[0];
    let (name, iteration) = (sent.planned.name(), control.iteration);
    match control.fault {
        // The copies of a batch can run although its passes have failed.
        _ if control.tally != sent.tally => {
            Err(Error::DeviceLost(format!("it skipped some of the work of {name}, and its driver reported no failure")))
        }
        0 => Ok(control),
        FAULT_LOOP_CUT => Err(Error::UnsupportedDevice(format!(
            "the driver cut a loop of {name} short, so the result would be wrong. Older versions of Mesa's software \
             driver stop a thread after 65,535 loop iterations: use a GPU or a newer Mesa"
        ))),
        FAULT_NOT_FINITE => Err(Error::Compute(format!(
            "{name} left the range of f32 by iteration {iteration}; bring its weights, inputs and options nearer to 1"
        ))),
        code => Err(Error::Compute(format!("a kernel of {name} raised fault {code} by iteration {iteration}"))),
    }
}

pub(crate) fn receive_outputs(
    mut inbox: ResMut<Inbox>,
    mut jobs: Query<(&mut BatchState, &mut Decoding)>,
    mut commands: Commands,
) {
    for (entity, decoded) in wanted(&mut inbox.outputs) {
        let Ok((mut state, mut decoding)) = jobs.get_mut(entity) else { continue };
        let mut job = commands.entity(entity);
        match decoded {
            Ok(Decoded::Output { version, output, planned }) if state.delivered(version) => {
                publish_output(&mut job, &planned, matches!(state.status(), Status::Finished(_)), output);
            }
            Ok(Decoded::Output { .. } | Decoded::Unwanted) => {}
            Ok(Decoded::Amendment { version, work }) => state.amend(version, &work),
            Ok(Decoded::NextPhase(next)) => {
                decoding.0.clear();
                job.queue_silenced(retire_plan).queue_silenced(begin_phase(*next));
            }
            Err(error) => {
                decoding.0.clear();
                job.queue_silenced(fail_or_queue(error));
            }
        }
    }
}

/// Each insertion is a command of its own, since an observer of one may despawn the job.
fn publish_output(job: &mut EntityCommands, planned: &Planned, is_final: bool, output: Option<ErasedOutput>) {
    let plan = &planned.0;
    let Some(ErasedOutput { component, array, graph }) = output else {
        let remove = plan.algorithm.output_type().remove;
        job.queue_silenced(move |mut job: EntityWorldMut| remove(job.remove::<Checkpoint>()));
        return;
    };
    let sources = &plan.planner.sources;
    job.try_insert(Checkpoint {
        output: component.clone(),
        array: array.clone(),
        options: plan.algorithm.clone(),
        graph: sources.of.as_ref().map(|(graph, _)| graph.clone()),
        inputs: sources.input_arrays(),
    });
    if let Some(on_device) = plan.work.provides.as_ref().filter(|_| is_final) {
        job.try_insert_if(on_device.clone(), || !plan.algorithm.chains());
        if let Some(on_host) = array {
            job.try_insert(on_host);
        }
    }
    if let Some(graph) = graph {
        job.try_insert(graph);
    }
    job.queue_silenced(move |mut job: EntityWorldMut| component.insert_into(&mut job));
}
