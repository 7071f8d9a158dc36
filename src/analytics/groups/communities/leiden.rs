//! A community for each node, by the Leiden method, which unlike Louvain's leaves each one connected.
//!
//! A pass moves nodes between communities, splits each community into connected parts, and goes on with a graph of
//! those parts. The device takes the large levels, with integer weights so that every run agrees, and the host takes
//! the rest.

use rayon::prelude::*;

use super::host::{HostLevel, leiden};
use super::level::Level;
use super::modularity::modularity;
use super::passes::{CommunityState, HOST_ARCS, Passes, finish};
use crate::analytics::groups::Partition;
use crate::analytics::weights::require_strengths;
use crate::describe::{Describe, JobKind};
use crate::graph::{Csr, Random};
use crate::options::{options, require_within};
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Graph, Result, View, WeightKind};

const MOST_TRIES: usize = 8;

options! {
    /// Communities by the Leiden method: connected groups of nodes, chosen to give a high modularity.
    ///
    /// ```
    /// use springfield::prelude::*;
    ///
    /// let two_triangles = Graph::undirected(6, [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)])?;
    /// assert_eq!(Engine::new().run(&two_triangles, Communities::default())?.labels, [0, 0, 0, 1, 1, 1]);
    /// # Ok::<(), springfield::Error>(())
    /// ```
    #[derive(bevy_ecs::component::Component)]
    pub struct Communities {
        /// A higher resolution gives more and smaller communities.
        resolution: f32 = 1.0,
        /// The seed of the random choices.
        seed: u64 = 1,
    }
}

impl Describe for Communities {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        Partition::describe(kind, ["community", "communities"]).ignores_direction()
    }
}

impl Algorithm for Communities {
    const NAME: &'static str = "communities";
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    type State = CommunityState;
    type Output = Partition;

    fn validate(&self) -> Result<()> {
        require_within("resolution", self.resolution, 0.0..=1e6)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<CommunityState>> {
        let (graph, rows) = (planner.graph()?, planner.view(View::Symmetric)?);
        require_strengths(graph, Self::NAME)?;
        if rows.arc_count() <= HOST_ARCS {
            return finish(planner, &planner.upload(&self.best_of_tries(graph)?)?);
        }
        rows.whole(Self::NAME)?;
        let (first, work) = Level::first(planner, graph, rows)?;
        Passes { first: first.clone(), pass: 0, resolution: self.resolution, seed: self.seed }
            .move_nodes(planner, first, work)
    }

    fn output(&self, CommunityState { graph, numbers }: &CommunityState, readback: &Readback) -> Result<Partition> {
        let found = Partition::read(numbers, readback)?;
        Ok(Partition { modularity: Some(modularity(graph, &found.labels, found.count, self.resolution)), ..found })
    }
}

impl Communities {
    /// On a small graph the seed matters most, and further tries cost least.
    fn best_of_tries(&self, graph: &Graph) -> Result<Vec<u32>> {
        let (network, nodes) = (HostLevel::of(&Csr::build(graph, View::Symmetric)?), graph.node_count());
        let mut random = Random::new(self.seed);
        let tries = (HOST_ARCS / (network.arcs.len() + nodes).max(1)).clamp(1, MOST_TRIES);
        let seeds: Vec<_> = (0..tries).map(|_| random.next_u64()).collect();
        let tried = seeds.into_par_iter().map(|seed| {
            let labels = leiden(&network, (0..nodes as u32).collect(), self.resolution, seed);
            (modularity(graph, &labels, nodes, self.resolution), labels)
        });
        Ok(tried.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1)
    }
}
