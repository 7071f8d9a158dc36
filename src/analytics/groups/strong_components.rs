//! Strong components by trimming and colouring. The symmetric view has each node's out-arcs ahead of its in-arcs, so
//! one search goes both ways.

use super::components::Components;
use super::partition::Partition;
use crate::View;
use crate::analytics::phase::{Phase, Phased, phases};
use crate::gpu::{Recording, kernel};
use crate::ops::{fill, search};
use crate::options::options;
use crate::schedule::{Algorithm, Planner};

/// `Node` of `analytics/groups/strong_components.wgsl`.
type Node = [u32; 5];

options! {
    /// Strong components: the groups of nodes that can all reach one another along the edges.
    #[derive(bevy_ecs::component::Component)]
    pub struct StrongComponents {}
}

impl Algorithm for StrongComponents {
    const NAME: &'static str = "strong-components";
    phases!(Partition);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Partition> {
        if !planner.graph()?.is_directed() && !planner.is_warming_up() {
            return Components::default().plan(planner);
        }
        let rows = planner.view(View::Symmetric)?;
        let (nodes, labels) = (planner.zeroed::<Node>(rows.row_count())?, planner.zeroed(rows.row_count())?);
        let step = search(planner, rows, None, kernel!("analytics/groups/strong_components", "lib/hash"), |binder| {
            binder.bind_some("out_degrees", rows.out_degrees()).bind("nodes", &nodes).bind("labels", &labels)
        })?;
        let open_all = fill(planner, &labels, u32::MAX)?;
        let plan =
            Phase::repeat(step, move |planner| Partition::plan(planner, Recording::default(), &labels, |_| None));
        Ok(plan.setup(open_all))
    }
}
