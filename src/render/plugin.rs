//! What the other plugins of this module build on.

use bevy::ecs::schedule::{InternedScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use super::sets::{DrawSet, DrawStep, HostSchedule, HostSet, ReceiveReplies, RequestWork};
use super::source::{drop_stale_sources, track_sources};
use crate::schedule::{Failed, Progress, Status, Stop};

/// Orders the sets, tracks the layouts' positions and logs failures.
pub(crate) struct BasePlugin {
    pub host_schedule: InternedScheduleLabel,
}

impl Plugin for BasePlugin {
    fn build(&self, app: &mut App) {
        let steps = || (DrawStep::Track, DrawStep::Draw, DrawStep::Pick, DrawStep::Label).chain();
        // The systems are brief, so threads would only add their cost.
        let in_order =
            |schedule: &mut Schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()).configure_sets(steps());
        app.edit_schedule(RequestWork, in_order).edit_schedule(ReceiveReplies, in_order);
        app.configure_sets(Last, DrawSet.after(HostSet::AfterEngine)).add_systems(Last, request_work.in_set(DrawSet));
        let receive = receive_replies.in_set(HostSet::AfterEngine).before(TransformSystems::Propagate);
        app.add_systems(self.host_schedule, receive).insert_resource(HostSchedule(self.host_schedule));

        app.add_systems(ReceiveReplies, drop_stale_sources.in_set(DrawStep::Track));
        app.add_systems(RequestWork, track_sources.in_set(DrawStep::Track));
        app.add_observer(log_failure);
        crate::catalog::register_types(app);
        app.register_type::<Status>().register_type::<Progress>().register_type::<Stop>();
        app.register_type_data::<Status, ReflectComponent>().register_type_data::<Progress, ReflectComponent>();
    }
}

fn request_work(world: &mut World) {
    world.run_schedule(RequestWork);
}

fn receive_replies(world: &mut World) {
    world.run_schedule(ReceiveReplies);
}

fn log_failure(failed: On<Failed>) {
    warn!("{}: {}", failed.entity, failed.error);
}
