//! Core numbers by peeling the simple graph, a whole wave of nodes at a time.

use crate::View;
use crate::analytics::phase::{Phase, Phased, phases};
use crate::analytics::simple::with_simple_rows;
use crate::gpu::kernel;
use crate::ops::search;
use crate::options::options;
use crate::schedule::{Algorithm, Planner};

options! {
    /// Core numbers: for each node, the largest k for which it is in a subgraph whose nodes all have k neighbours.
    #[derive(bevy_ecs::component::Component)]
    pub struct Core {}
}

/// The result of [`Core`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoreNumbers {
    /// The core number of each node.
    pub cores: Vec<u32>,
}

impl Algorithm for Core {
    const NAME: &'static str = "core";
    phases!(CoreNumbers);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<CoreNumbers> {
        with_simple_rows(planner, Self::NAME, &[View::Symmetric], false, |planner, rows| {
            let nodes = rows[0].row_count();
            let (degrees, cores) = (planner.zeroed::<u32>(nodes)?, planner.zeroed(nodes)?);
            let step = search(planner, &rows[0], None, kernel!("analytics/structure/core"), |binder| {
                binder.bind("degrees", &degrees).bind("cores", &cores)
            })?;
            Ok(Phase::repeat(step, move |_| Ok(Phase::of(&cores, |cores| Ok(CoreNumbers { cores })))))
        })
    }
}
