//! [`Receive`](crate::schedule::EngineSet::Receive): a system for each kind of [`Reply`].

use std::panic::AssertUnwindSafe;

use bevy_ecs::prelude::*;
use bevy_tasks::futures_lite::FutureExt;
use tracing::Instrument;

use super::batches::begin_phase;
use super::failure::{fail, fail_to_start};
use super::memory::{fail_or_queue, retire_plan};
use crate::gpu::{Gpu, GpuOptions};
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Running};
use crate::schedule::components::resident::{ResidentViews, ViewState};
use crate::schedule::components::task::{Planning, Uploading};
use crate::schedule::resources::device::{ActiveDevice, NoDevice};
use crate::schedule::resources::replies::{Inbox, Reply, wanted};
use crate::schedule::resources::submit_queue::SubmitQueue;
use crate::schedule::resources::tasks::Tasks;
use crate::schedule::{Device, DeviceArray, Progress, Status, Stop, Timings};
use crate::{Error, Graph, View};

pub(crate) fn poll_device(
    device: If<Res<ActiveDevice>>,
    mut queue: ResMut<SubmitQueue>,
    jobs: Query<(Entity, &Status), With<BatchState>>,
    graphs: Query<&mut ResidentViews>,
    mut commands: Commands,
) {
    if queue.is_awaited()
        && let Err(error) = device.gpu.poll(wgpu::PollType::Poll)
    {
        *queue = SubmitQueue::default();
        // The jobs that wait for these ask again, and so hear of the failure.
        for mut resident in graphs {
            resident.views.retain(|_, state| !matches!(state, ViewState::Sorting(..)));
        }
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
            Reply::Edit(done) => inbox.edits.push(done),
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
    let open = async {
        let opened = AssertUnwindSafe(Gpu::request(options).instrument(tracing::info_span!("open device")));
        Some(Reply::Device(opened.catch_unwind().await.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))))
    };
    world.resource::<Tasks>().start_async(open).detach();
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
            Ok(state) => {
                resident.views.insert(view, state);
                resident.has_news = true;
            }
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
        commands.entity(entity).queue_silenced(fail_to_start(fail_or_queue(error.clone())));
    }
}

pub(crate) fn receive_plans(mut inbox: ResMut<Inbox>, mut commands: Commands) {
    for (job, planned) in wanted(&mut inbox.plans) {
        let mut job = commands.entity(job);
        match planned {
            Ok(Some(state)) => job.queue_silenced(begin_plan(*state)),
            Ok(None) => job.try_remove::<Planning>().try_insert(Status::Finished(Stop::Completed)),
            Err(error) => job.queue_silenced(fail_to_start(fail_or_queue(error))),
        };
    }
}

/// Starts a job's first phase, which takes over from the plan that still runs.
fn begin_plan(mut state: BatchState) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        let Some(Planning { wanted, .. }) = job.take() else { return };
        job.reborrow_scope(retire_plan);
        job.take().into_iter().for_each(|old| state.take_over(old));
        job.entry::<Progress>().and_modify(|mut progress| *progress = progress.restarted());
        job.remove::<Timings>().insert(wanted);
        begin_phase(state).apply(job);
    }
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
            job.changes.restart();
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
