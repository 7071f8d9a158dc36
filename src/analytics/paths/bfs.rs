//! The hops from a source to each node, and a tree of such paths.
//!
//! The whole search runs on the device, and an undirected graph changes direction as Beamer's does.

use super::distances::if_present;
use super::route::{Ends, Route};
use crate::analytics::node_ids::require_source;
use crate::analytics::plans::repeat;
use crate::describe::{Describe, JobKind, Values};
use crate::gpu::Buffer;
use crate::ops::HopSearch;
use crate::options::options;
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Result, View};

options! {
    /// Breadth-first search: the fewest edges on a path from one node to each other.
    #[derive(bevy_ecs::component::Component)]
    pub struct Bfs {
        /// The id of the node at which paths start.
        source: String,
        /// The id of a node to find the route to, which the column `route` then has.
        target: String,
    }
}

/// The result of [`Bfs`], in node order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hops {
    /// The number of edges from the source, if there is a path.
    pub hops: Vec<Option<u32>>,
    /// The first node, in node order, that is one hop nearer and leads here. The source has none.
    pub parents: Vec<Option<u32>>,
    /// The route to the target, if there is a target.
    pub route: Option<Route>,
}

impl Describe for Bfs {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        let kind = kind
            .values(|found, _| Values::OptionalU32(found.hops.clone()))
            .column("bfs_parent", |found, _| Values::Nodes(found.parents.clone()))
            .of_nodes();
        Route::describe(kind, |found| found.route.as_ref(), |_, _| None)
    }
}

impl Algorithm for Bfs {
    const NAME: &'static str = "bfs";
    type State = (Ends, [Buffer<u32>; 2]);
    type Output = Hops;

    fn validate(&self) -> Result<()> {
        require_source(self.source.as_deref()).map(drop)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let ends = Ends::find(planner, self.source.as_deref(), self.target.as_deref())?;
        let (rows, is_symmetric) = (planner.view(View::Forward)?, !ends.graph.is_directed());
        let (HopSearch { hops, parents }, step) = HopSearch::record(planner, rows, is_symmetric, ends.source)?;
        let state = (ends, [hops.clone(), parents.clone()]);
        Ok(repeat(step).then(move |_, _| Ok(Plan::new(state.clone()).read(&hops).read(&parents))))
    }

    fn output(&self, (ends, [hops, parents]): &Self::State, readback: &Readback) -> Result<Hops> {
        let (hops, parents) =
            rayon::join(|| readback.get_as(hops, if_present), || readback.get_as(parents, if_present));
        let (hops, parents) = (hops?, parents?);
        Ok(Hops { hops, route: ends.route(&parents), parents })
    }
}
