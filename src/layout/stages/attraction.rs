//! K2: sets each force to the pull of the node's edges and of gravity, by a gather over its row.

use bevy_ecs::prelude::*;

use super::arcs::Arcs;
use super::inputs::StageInputs;
use super::stage::LayoutStage::Attract;
use crate::Result;
use crate::gpu::{Recording, kernel};
use crate::layout::laws::{Gravity, HubDamping, Pull};
use crate::schedule::Step;

#[derive(Component, Clone)]
pub(crate) struct Attraction {
    /// A graph that is small enough for exact repulsion keeps its slots.
    renumber: Option<Recording>,
    pull: Recording,
}

pub(crate) fn record_attraction(mut jobs: Query<(&Attraction, &mut Step)>) {
    for (attraction, mut step) in &mut jobs {
        if let Some(renumber) = &attraction.renumber {
            step.append(renumber);
        }
        Attract.record(&attraction.pull, &mut step);
    }
}

/// Renumbering costs about as much as an iteration. Neighbours gather early on, and drift slowly after that. The
/// iterations are fixed, so that the order of every sum is too.
fn is_time_to_renumber(iteration: u32) -> bool {
    matches!(iteration, 8 | 24) || (iteration > 0 && iteration.is_multiple_of(64))
}

impl Attraction {
    pub(super) fn new(arcs: &Arcs, renumber: Option<Recording>) -> Result<Self> {
        let renumber = renumber.map(|renumber| renumber.stage("renumber").only_when(is_time_to_renumber));
        Ok(Self { renumber, pull: attract(arcs, &arcs.inputs.model.laws.pull)? })
    }
}

/// The work that sets the forces by `pull` and the model's extra terms.
pub(super) fn attract(arcs: &Arcs, pull: &Pull) -> Result<Recording> {
    let StageInputs { buffers, .. } = arcs.inputs;
    let kernel = (pull.law.specialize(buffers.sized(kernel!("layout/stages/attraction"))))
        .constant("RELAXING", buffers.stiffness.is_some())
        .constant("WEIGHTED", arcs.are_weighted());
    arcs.over_rows(Gravity::specialize(HubDamping::specialize(kernel)), |binder| {
        pull.law.bind(binder).param("pull_strength", pull.strength)
    })
}
