//! The core number of each node in the simple graph.
//!
//! Peeling removes all nodes of the least degree at once, as a wave of a search, which never waits for the host.

use crate::analytics::plans::{read_back, repeat, with_simple_rows};
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::{Buffer, kernel};
use crate::ops::search;
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Result, View};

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

impl Describe for Core {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.values(|found, _| Values::U32(found.cores.clone())).ignores_direction()
    }
}

impl Algorithm for Core {
    const NAME: &'static str = "core";
    type State = Buffer<u32>;
    type Output = CoreNumbers;

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u32>>> {
        with_simple_rows(planner, &[View::Symmetric], false, |planner, rows| {
            let nodes = rows[0].row_count();
            let (degrees, cores) = (planner.zeroed::<u32>(nodes)?, planner.zeroed(nodes)?);
            let peel = search(planner, &rows[0], None, kernel!("analytics/structure/core"), |binder| {
                binder.bind("degrees", &degrees).bind("cores", &cores)
            })?;
            Ok(repeat(peel).then(move |_, _| Ok(read_back(&cores))))
        })
    }

    fn output(&self, cores: &Buffer<u32>, readback: &Readback) -> Result<CoreNumbers> {
        Ok(CoreNumbers { cores: readback.get(cores)? })
    }
}
