//! The strong component of each node.
//!
//! Tarjan's search is serial, so this trims and colours in waves. The symmetric view has each node's out-arcs ahead of
//! its in-arcs, so one search goes both ways.

use std::convert::identity;

use super::partition::PartitionState;
use super::{Components, Partition};
use crate::analytics::plans::repeat;
use crate::describe::{Describe, JobKind};
use crate::gpu::{Recording, kernel};
use crate::ops::{fill, search};
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Result, View};

/// `Node` of `analytics/groups/strong_components.wgsl`.
type Node = [u32; 5];

options! {
    /// Strong components: the groups of nodes that can all reach one another along the edges.
    #[derive(bevy_ecs::component::Component)]
    pub struct StrongComponents {}
}

impl Describe for StrongComponents {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        Partition::describe(kind, ["strong component", "strong components"])
    }
}

impl Algorithm for StrongComponents {
    const NAME: &'static str = "strong-components";
    type State = PartitionState;
    type Output = Partition;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<PartitionState>> {
        if !planner.graph()?.is_directed() && !planner.is_warming_up() {
            return Components::default().plan(planner);
        }
        let rows = planner.view(View::Symmetric)?;
        let (nodes, labels) = (planner.zeroed::<Node>(rows.row_count())?, planner.zeroed(rows.row_count())?);
        let step = search(planner, rows, None, kernel!("analytics/groups/strong_components", "lib/hash"), |binder| {
            binder.bind_some("out_degrees", rows.out_degrees()).bind("nodes", &nodes).bind("labels", &labels)
        })?;
        Ok(repeat(step)
            .setup(fill(planner, &labels, u32::MAX)?)
            .then(move |_, planner| Partition::plan(planner, Recording::default(), &labels, identity)))
    }

    fn output(&self, state: &PartitionState, readback: &Readback) -> Result<Partition> {
        Partition::read(state, readback, |_, _| None)
    }
}
