//! Breadth-first search. A level pushes from its frontier, or pulls into all unreached nodes when the frontier has
//! most of the arcs that are left. Only an undirected graph pulls: a reverse view would cost more than it saves.

use rayon::prelude::*;

use crate::analytics::node_ids::{find_source, require_source};
use crate::analytics::phase::{Phase, Phased, phases};
use crate::ops::HopSearch;
use crate::options::options;
use crate::schedule::{Algorithm, Planner};
use crate::{Result, View};

options! {
    /// Breadth-first search: the fewest edges on a path from one node to each other.
    #[derive(bevy_ecs::component::Component)]
    pub struct Bfs {
        /// The id of the node at which paths start.
        source: String,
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
}

impl Algorithm for Bfs {
    const NAME: &'static str = "bfs";
    phases!(Hops);

    fn validate(&self) -> Result<()> {
        require_source(self.source.as_deref()).map(drop)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Phased<Hops> {
        let (source, rows) = (find_source(planner, self.source.as_deref())?, planner.view(View::Forward)?);
        let (found, step) = HopSearch::record(planner, rows, !planner.graph()?.is_directed(), source)?;
        Ok(Phase::repeat(step, move |_| {
            let HopSearch { hops, parents } = found.clone();
            let plan = Phase::last(move |readback| {
                Ok(Hops { hops: present(readback.get(&hops)?), parents: present(readback.get(&parents)?) })
            });
            Ok(plan.read(&found.hops).read(&found.parents))
        }))
    }
}

pub(super) fn present(values: Vec<u32>) -> Vec<Option<u32>> {
    values.into_par_iter().map(|value| (value != u32::MAX).then_some(value)).collect()
}
