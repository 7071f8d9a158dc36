//! The connected component of each node.
//!
//! Union-find takes a fixed number of passes, where spreading labels would take one for each hop of the diameter.

use std::convert::identity;

use super::Partition;
use super::partition::PartitionState;
use crate::describe::{Describe, JobKind};
use crate::ops::connect;
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Result, View};

options! {
    /// Connected components: the groups of nodes that paths join, whichever way their edges point.
    #[derive(bevy_ecs::component::Component)]
    pub struct Components {}
}

impl Describe for Components {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        Partition::describe(kind, ["component", "components"]).ignores_direction()
    }
}

impl Algorithm for Components {
    const NAME: &'static str = "components";
    type State = PartitionState;
    type Output = Partition;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<PartitionState>> {
        let (roots, work) = connect(planner, planner.view(View::Symmetric)?, None)?;
        Partition::plan(planner, work, &roots, identity)
    }

    fn output(&self, state: &PartitionState, readback: &Readback) -> Result<Partition> {
        Partition::read(state, readback, |_, _| None)
    }
}
