//! [`Record`](crate::schedule::EngineSet::Record) belongs to algorithms and apps. This is what comes before it.

use bevy_ecs::prelude::*;

use crate::schedule::{Planned, Step};

pub(crate) fn begin_steps(jobs: Query<(&Planned, &mut Step)>) {
    for (planned, mut step) in jobs {
        step.clear();
        step.append(&planned.0.work.step);
    }
}
