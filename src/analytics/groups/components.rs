//! Connected components by Afforest: two arcs of each node unite most of a giant component, whose other arcs are then
//! never read.

use super::partition::Partition;
use crate::View;
use crate::analytics::phase::{Phased, phases};
use crate::ops::connect;
use crate::options::options;
use crate::schedule::{Algorithm, Planner};

options! {
    /// Connected components: the groups of nodes that paths join, whichever way their edges point.
    #[derive(bevy_ecs::component::Component)]
    pub struct Components {}
}

impl Algorithm for Components {
    const NAME: &'static str = "components";
    phases!(Partition);

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Partition> {
        let (roots, work) = connect(planner, planner.view(View::Symmetric)?, None)?;
        Partition::plan(planner, work, &roots, |_| None)
    }
}
