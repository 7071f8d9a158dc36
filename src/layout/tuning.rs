//! Options that a running plan takes as it is: the model's laws are made anew, and their parameters rewritten in the
//! dispatches that have them.

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use parking_lot::Mutex;

use super::buffers::LayoutBuffers;
use super::models::{LayoutOptions, Model};

/// The systems that notice such options, one for each model.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct AdjustOptions;

/// The job's model under its newest options, for the workers too.
pub(super) type CurrentModel = Arc<Mutex<Model>>;

/// A job has this in every phase that iterates forces.
#[derive(Component, Clone)]
pub(super) struct Tuning {
    /// Those that the phase runs under.
    pub options: Arc<dyn Any + Send + Sync>,
    pub model: CurrentModel,
    /// The phase's own model, from the job's.
    pub of_phase: Arc<dyn Fn(&Model) -> Model + Send + Sync>,
    /// The heat that the layout is owed for new options.
    pub heat: Option<f32>,
}

/// A phase that was planned with older options takes the newest before its first step. It writes through commands, so
/// that the models' systems need no order among them.
pub(super) fn adjust_options<A: LayoutOptions>(
    jobs: Query<(Entity, &A, &Tuning), Or<(Changed<A>, Changed<Tuning>)>>,
    mut commands: Commands,
) {
    for (job, options, tuning) in &jobs {
        let Some(old) = tuning.options.downcast_ref::<A>() else { continue };
        if options != old && options.adjusts(old) && options.validate().is_ok() {
            let options = options.clone();
            commands.entity(job).queue_silenced(move |mut job: EntityWorldMut| {
                if let Ok((mut tuning, buffers)) = job.get_components_mut::<(&mut Tuning, &LayoutBuffers)>() {
                    tuning.take(options, buffers);
                }
            });
        }
    }
}

impl Tuning {
    fn take(&mut self, options: impl LayoutOptions, buffers: &LayoutBuffers) {
        let mut model = self.model.lock();
        let (settings, laws) = options.forces(model.totals());
        let adjusted = model.adjusted(settings, laws);
        buffers.set_parameters(&(self.of_phase)(&adjusted));
        self.heat = Some(adjusted.heat_after(&model, 0.0));
        (*model, self.options) = (adjusted, Arc::new(options));
    }
}
