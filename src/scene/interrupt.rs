//! Stopping a scene early, and keeping what its layouts have reached.

use super::columns::axes;
use super::run::{Loaded, Spawned};
use crate::schedule::{Paused, Planned, Status};
use crate::{Column, Graph, Result};

/// Says whether to stop. It is asked once the inputs are in memory: between frames, and before each output.
pub(crate) type IsInterrupted<'i> = &'i dyn Fn() -> bool;

/// The positions that a layout had when its scene was interrupted.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) struct Reached {
    pub job: String,
    pub graph: Graph,
    pub axes: Vec<(String, Column)>,
}

impl Loaded {
    /// Brings the jobs to rest, and takes the positions of each layout that is past making its start.
    pub(super) fn reached(&self, spawned: &mut Spawned) -> Result<Vec<Reached>> {
        let has_positions = |&job: &usize| {
            let (world, entity) = (spawned.engine.world(), spawned.jobs[job]);
            match world.get(entity) {
                Some(Status::Running) => world.get(entity).is_some_and(Planned::keeps_checkpoints),
                status => matches!(status, Some(Status::Finished(_))),
            }
        };
        let started: Vec<usize> = (0..spawned.jobs.len()).filter(has_positions).collect();
        for &entity in &spawned.jobs {
            spawned.engine.world_mut().entity_mut(entity).insert(Paused::now());
        }
        let mut reached = Vec::new();
        for index in started {
            let job = &self.scene.jobs[index];
            let Some(graph) = job.graph.filter(|_| job.run.kind.is_layout) else { continue };
            spawned.engine.wait(spawned.jobs[index])?;
            let axes = axes(&self.array_of(Some(spawned), index)?).collect();
            reached.push(Reached { job: job.name.clone(), graph: self.graphs[graph].clone(), axes });
        }
        Ok(reached)
    }
}
