//! [`Receive`](crate::schedule::EngineSet::Receive): a system for each kind of [`Reply`].

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;

use super::decode::decode;
use super::failure::fail;
use super::memory::fail_or_queue;
use crate::gpu::{Control, Gpu, GpuOptions};
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Running};
use crate::schedule::components::resident::ResidentViews;
use crate::schedule::components::task::{Decoding, Planning, Uploading};
use crate::schedule::erased::ErasedOutput;
use crate::schedule::planner::Checkpoint;
use crate::schedule::resources::device::{ActiveDevice, NoDevice};
use crate::schedule::resources::replies::{Decoded, Inbox, Reply, ReturnedBatch, wanted};
use crate::schedule::resources::submit_queue::SubmitQueue;
use crate::schedule::resources::tasks::{Tasks, catch_panic};
use crate::schedule::{Device, DeviceArray, Inspection, Lap, Profile, Progress, Readback, Status, Stop, Timings};
use crate::{Error, Graph, Result, View};

pub(crate) fn poll_device(
    device: If<Res<ActiveDevice>>,
    mut queue: ResMut<SubmitQueue>,
    jobs: Query<(Entity, &Status), With<BatchState>>,
    mut commands: Commands,
) {
    if queue.is_awaited()
        && let Err(error) = device.gpu.poll(wgpu::PollType::Poll)
    {
        *queue = SubmitQueue::default();
        for (job, _) in jobs.iter().filter(|(_, status)| status.is_unfinished()) {
            commands.entity(job).queue_silenced(fail(error.clone()));
        }
    }
}

pub(crate) fn sort_replies(mut tasks: ResMut<Tasks>, mut inbox: ResMut<Inbox>, mut queue: ResMut<SubmitQueue>) {
    for reply in tasks.take_replies() {
        match reply {
            Reply::Device(opened) => inbox.device = Some(opened),
            Reply::View(done) => inbox.views.push(done),
            Reply::Array(done) => inbox.arrays.push(done),
            Reply::Plan(done) => inbox.plans.push(done),
            Reply::Batch(returned) => inbox.batches.push(*returned),
            Reply::Output(done) => inbox.outputs.push(done),
            Reply::OutOfMemory(retry) => {
                inbox.retries.push_back(retry);
                inbox.retry_after = tasks.next_number();
            }
        }
    }
    queue.in_flight.retain(|&(number, _)| tasks.expects(number));
}

/// Opens a device on a worker, and jobs wait for it.
pub(crate) fn open_device(world: &World, options: GpuOptions) {
    let open = || tracing::info_span!("open device").in_scope(|| Gpu::open_with(options));
    world.resource::<Tasks>().start(|| Some(Reply::Device(catch_panic(open)))).detach();
}

pub(crate) fn receive_device(mut inbox: ResMut<Inbox>, given: Option<Res<Device>>, mut commands: Commands) {
    match inbox.device.take().filter(|_| given.is_none()) {
        Some(Ok(gpu)) => commands.insert_resource(Device::new(gpu)),
        Some(Err(error)) => commands.insert_resource(NoDevice(error)),
        None => {}
    }
}

/// Takes in uploaded rows and planned tiers. A failure leaves no trace on the graph, so that a later job tries again.
pub(crate) fn receive_views(
    mut inbox: ResMut<Inbox>,
    mut graphs: Query<&mut ResidentViews>,
    jobs: Query<(Entity, &Job, &Lifecycle)>,
    mut commands: Commands,
) {
    for ((graph, view), state) in wanted(&mut inbox.views) {
        let Ok(mut resident) = graphs.get_mut(graph) else { continue };
        match state {
            Ok(state) => _ = resident.views.insert(view, state),
            Err(error) => {
                resident.views.remove(&view);
                fail_waiting(jobs, &mut commands, &error, needs_view(graph, &resident.graph, view));
            }
        }
    }
}

pub(crate) fn receive_arrays(
    mut inbox: ResMut<Inbox>,
    jobs: Query<(Entity, &Job, &Lifecycle)>,
    mut commands: Commands,
) {
    for (array, uploaded) in wanted(&mut inbox.arrays) {
        commands.entity(array).try_remove::<Uploading>();
        match uploaded {
            Ok(uploaded) => _ = commands.entity(array).try_insert(uploaded),
            Err(error) => fail_waiting(jobs, &mut commands, &error, |job| job.inputs.entities().any(|it| it == array)),
        }
    }
}

fn needs_view(entity: Entity, graph: &Graph, view: View) -> impl Fn(&Job) -> bool {
    move |job| job.graph == Some(entity) && job.algorithm.views().iter().any(|other| other.canonical(graph) == view)
}

/// Fails the jobs that wait for something which will not come.
fn fail_waiting(
    jobs: Query<(Entity, &Job, &Lifecycle)>,
    commands: &mut Commands,
    error: &Error,
    waits_for_it: impl Fn(&Job) -> bool,
) {
    for (entity, ..) in jobs.iter().filter(|(_, job, lifecycle)| lifecycle.is_admitted() && waits_for_it(job)) {
        commands.entity(entity).queue_silenced(fail_or_queue(error.clone()));
    }
}

pub(crate) fn receive_plans(mut inbox: ResMut<Inbox>, mut commands: Commands) {
    for (job, planned) in wanted(&mut inbox.plans) {
        let mut job = commands.entity(job);
        job.try_remove::<(Planning, Timings)>();
        match planned {
            Ok(Some(state)) => job.queue_silenced(begin_phase(*state)),
            Ok(None) => job.try_insert(Status::Finished(Stop::Completed)),
            Err(error) => job.queue_silenced(fail_or_queue(error)),
        };
    }
}

fn begin_phase(state: BatchState) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        let plan = &state.planned.0;
        // An observer may have taken the algorithm off since the reply was read.
        let Some(mut progress) = job.get_mut::<Progress>() else { return };
        (progress.phase, progress.iteration, progress.limit) = (plan.index, 0, state.cursor.limit);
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
        if !job.state.planned.is_same(&returned.sent.planned) {
            continue;
        }
        let version = returned.sent.batch.version;
        match account_for(&mut job, returned, &mut commands) {
            Ok(Some(readback)) => {
                let work = decode(&job.state, version, readback, device.staging.clone(), job.is_profiled);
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
    let ReturnedBatch { sent, downloaded, waited } = returned;
    let downloaded = Arc::new(downloaded?);
    let control: Control = downloaded.get(sent.planned.context().control())?[0];
    let times = match &job.state.stopwatch {
        Some(stopwatch) => stopwatch.times(&downloaded, sent.laps.len())?,
        None => vec![waited],
    };
    let time = times.iter().sum();
    let stop = job.state.returned(&sent.batch, control, time)?;

    let (progress, newest) = (&mut *job.progress, job.state.control());
    (progress.iteration, progress.limit, progress.residual) =
        (newest.iteration, job.state.cursor.limit, newest.residual);
    progress.gpu_time += time;
    if job.is_profiled && !sent.planned.is_preparatory() {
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

pub(crate) fn receive_outputs(
    mut inbox: ResMut<Inbox>,
    mut jobs: Query<(&mut BatchState, &mut Decoding)>,
    mut commands: Commands,
) {
    for (entity, decoded) in wanted(&mut inbox.outputs) {
        let Ok((mut state, mut decoding)) = jobs.get_mut(entity) else { continue };
        let mut job = commands.entity(entity);
        match decoded {
            Ok(Decoded::Output { version, output }) if state.delivered(version) => {
                publish_output(&mut job, &state, output);
            }
            Ok(Decoded::Output { .. }) => {}
            Ok(Decoded::Amendment { version, work }) => state.amend(version, &work),
            Ok(Decoded::NextPhase(next)) => {
                decoding.0.clear();
                job.queue_silenced(begin_phase(*next));
            }
            Err(error) => {
                decoding.0.clear();
                job.queue_silenced(fail_or_queue(error));
            }
        }
    }
}

/// Each insertion is a command of its own, since an observer of one may despawn the job.
fn publish_output(job: &mut EntityCommands, state: &BatchState, output: Option<ErasedOutput>) {
    let plan = &state.planned.0;
    let Some(ErasedOutput { component, array }) = output else {
        let remove = plan.algorithm.output_type().remove;
        job.queue_silenced(move |mut job: EntityWorldMut| remove(&mut job));
        return;
    };
    if plan.work.checkpoints {
        job.try_insert(Checkpoint::new(component.clone(), &plan.planner.sources));
    }
    if let Some(on_device) = plan.work.provides.as_ref().filter(|_| matches!(state.status(), Status::Finished(_))) {
        job.try_insert_if(on_device.clone(), || !plan.algorithm.chains());
        if let Some(on_host) = array {
            job.try_insert(on_host);
        }
    }
    job.queue_silenced(move |mut job: EntityWorldMut| component.insert_into(&mut job));
}

/// Takes up a new [`Device`]. All that was on the old one is dropped, and jobs start again.
pub(crate) fn adopt_device(
    device: If<Res<Device>>,
    active: Option<Res<ActiveDevice>>,
    jobs: Query<(Entity, &mut Job, &Lifecycle, &Status)>,
    resident: Query<Entity, Or<(With<ResidentViews>, With<DeviceArray>, With<Uploading>)>>,
    mut commands: Commands,
) {
    if active.is_some_and(|active| active.gpu.is_same(device.gpu())) {
        return;
    }
    commands.insert_resource(ActiveDevice::new(device.gpu()));
    commands.insert_resource(SubmitQueue::default());
    commands.remove_resource::<NoDevice>();
    for entity in resident {
        commands.entity(entity).try_remove::<(ResidentViews, DeviceArray, Uploading)>();
    }
    for (entity, mut job, lifecycle, status) in jobs {
        let would_end_alike = match (lifecycle, status) {
            (Lifecycle::Refused, _) | (Lifecycle::Idle, Status::Finished(_)) => true,
            // One whose input failed starts again if that does.
            (_, Status::Failed(Error::InvalidArgument { .. } | Error::Disposed(_) | Error::NotLoaded(_))) => true,
            _ => false,
        };
        if !would_end_alike {
            job.is_outdated = true;
            commands.entity(entity).try_remove::<Running>();
        }
    }
}

pub(crate) fn publish_status(jobs: Query<(&BatchState, &mut Status)>) {
    for (state, mut status) in jobs {
        let now = state.status();
        if std::mem::discriminant(&now) != std::mem::discriminant(&status) {
            *status = now;
        }
    }
}
