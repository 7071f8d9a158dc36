//! [`Admit`](crate::schedule::EngineSet::Admit): when a new or outdated job starts.
//!
//! Changes must not starve a job. So a plan that can be steered runs until its successor takes over, and any other work
//! runs to its end while changes keep coming. The job then takes all of them at once.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;

use super::failure::{fail, refuse};
use super::memory::retire_plan;
use crate::schedule::components::batch_state::BatchState;
use crate::schedule::components::job::{Job, Lifecycle, Provided, Running};
use crate::schedule::components::resident::ResidentViews;
use crate::schedule::components::task::Planning;
use crate::schedule::erased::OutputType;
use crate::schedule::pace::LaterRound;
use crate::schedule::planner::Checkpoint;
use crate::schedule::resources::device::NoDevice;
use crate::schedule::{Failed, GraphVersion, Paused, Progress, Status, WarmUp};
use crate::{Error, Result};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Candidate {
    entity: Entity,
    job: &'static mut Job,
    lifecycle: &'static mut Lifecycle,
    status: &'static mut Status,
    progress: &'static mut Progress,
    state: Option<&'static mut BatchState>,
    is_planning: Has<Planning>,
    is_paused: Has<Paused>,
    is_warming_up: Has<WarmUp>,
}

pub(crate) fn admit_jobs(
    jobs: Query<Candidate>,
    graphs: Query<&ResidentViews>,
    no_device: Option<Res<NoDevice>>,
    later_round: Option<Res<LaterRound>>,
    mut commands: Commands,
) {
    for mut candidate in jobs {
        let entity = candidate.entity;
        if candidate.is_outdated() {
            candidate.report_failure(&mut commands);
            let validity = validate(&candidate.job, candidate.is_warming_up);
            candidate.job.changes.must_restart |= validity.is_err();
            if let Some(hands_over) = candidate.make_way(later_round.is_none()) {
                let resident = candidate.job.graph.and_then(|graph| graphs.get(graph).ok());
                candidate.admit(hands_over, resident.map(|resident| resident.version), &mut commands);
                if let Err(error) = validity {
                    commands.entity(entity).queue_silenced(refuse(error));
                    continue;
                }
            }
        } else if matches!(*candidate.status, Status::Finished(_)) {
            candidate.job.changes.catch_up();
            candidate.job.failed_before = false;
        }
        if let Some(NoDevice(error)) = no_device.as_deref().filter(|_| candidate.lifecycle.is_admitted()) {
            commands.entity(entity).queue_silenced(fail(error.clone()));
        }
    }
}

impl CandidateItem<'_, '_> {
    /// Options that a plan can take as it is need none that is new, if there is one and they are valid.
    fn is_outdated(&mut self) -> bool {
        let has_plan = self.is_planning || self.state.as_ref().is_some_and(|state| !state.planned.is_released());
        if std::mem::take(&mut self.job.changes.is_adjusted) && !(has_plan && self.job.algorithm.validate().is_ok()) {
            self.job.changes.outdate();
        }
        self.job.changes.is_outdated
    }

    /// A failure that the next change may mend is not worth reporting. One that outlasts a change is.
    fn report_failure(&mut self, commands: &mut Commands) {
        if let Status::Failed(error) = &*self.status
            && self.status.is_changed()
            && std::mem::replace(&mut self.job.failed_before, true)
        {
            commands.trigger(Failed { entity: self.entity, error: error.clone() });
        }
    }

    /// If the job can start again now, says whether its plan goes on until the next takes over.
    fn make_way(&mut self, is_new_frame: bool) -> Option<bool> {
        let changes = &mut self.job.changes;
        let hands_over = !changes.must_restart && self.state.as_ref().is_some_and(|state| state.can_hand_over());
        let is_under_way =
            |state: &BatchState| state.is_at_work() && (!self.is_paused || state.planned.is_preparatory());
        let will_end = !hands_over && self.state.as_deref().is_some_and(is_under_way);
        let goes_on = !changes.must_restart && (self.is_planning || will_end) && !(is_new_frame && changes.gives_up());
        let Some(state) = &mut self.state else {
            *self.status = Status::Waiting;
            return (!goes_on).then_some(false);
        };
        state.is_overtaken = true;
        // Otherwise setups would pile up where plans are made faster than the device runs them.
        let goes_on = goes_on || hands_over && state.is_backed_up();
        // A job that keeps checkpoints takes one more first, so that it goes on from where it is.
        let is_ready = !goes_on && (hands_over || state.retire());
        changes.must_restart |= !goes_on && !is_ready;
        *self.status = state.status();
        is_ready.then_some(hands_over)
    }

    fn admit(&mut self, hands_over: bool, resident: Option<GraphVersion>, commands: &mut Commands) {
        let (job, was_waiting) = (&mut *self.job, self.lifecycle.is_admitted());
        job.version = match (job.changes.must_restart, was_waiting) {
            (true, _) => job.promised,
            (false, true) => job.version,
            // Any newer version is worth a result, and the newest may never be resident.
            (false, false) => GraphVersion(job.version.0 + 1).max(resident.unwrap_or_default()).min(job.promised),
        };
        if !(hands_over || job.changes.must_restart) {
            commands.entity(self.entity).queue_silenced(retire_plan);
        }
        job.changes.take(was_waiting);
        (job.has_turn, *self.lifecycle) = (false, Lifecycle::Admitted);
        let mut entity = commands.entity(self.entity);
        if hands_over {
            entity.try_remove::<(Planning, Provided)>();
        } else {
            (*self.status, *self.progress) = (Status::Waiting, self.progress.restarted());
            entity.try_remove::<Running>().queue_silenced(keep_only_outputs_of(job.algorithm.output_type()));
        }
    }
}

/// An output of another type would never be replaced, and would pass for a result of the new job.
fn keep_only_outputs_of(new: OutputType) -> impl EntityCommand<Out = ()> {
    move |mut job: EntityWorldMut| {
        if let Some(old) = job.get::<OutputType>().copied().filter(|old| old.id != new.id) {
            (old.remove)(job.remove::<Checkpoint>());
        }
        job.insert(new);
    }
}

fn validate(job: &Job, is_warming_up: bool) -> Result<()> {
    let name = job.algorithm.name();
    if !job.surplus.is_empty() {
        let names = job.algorithms().map(|algorithm| algorithm.name()).collect::<Vec<_>>().join(" and ");
        return Err(Error::invalid("job", format!("one entity has {names}; spawn an entity for each")));
    }
    job.algorithm.validate()?;
    if job.graph.is_none() && !is_warming_up && !job.algorithm.views().is_empty() {
        return Err(Error::NotLoaded(format!("{name} has no graph; give the job an `OnGraph` of a graph's entity")));
    }
    let known = job.algorithm.input_names();
    match job.inputs.0.keys().find(|input| !known.contains(&input.as_str())) {
        Some(unknown) => Err(Error::invalid("input", format!("{name} has none named \"{unknown}\"; it has {known:?}"))),
        None => Ok(()),
    }
}
