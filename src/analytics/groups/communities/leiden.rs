//! A community for each node, by the Leiden method, which unlike Louvain's leaves each one connected.
//!
//! A pass moves nodes between communities, splits each community into connected parts, and goes on with a graph of
//! those parts. The device takes the large levels, with integer weights so that every run agrees, and the host takes
//! the rest.
//!
//! A job that runs again starts from its last communities. So that those cannot drift to a poor optimum, it now and
//! then searches from single nodes too.

use rayon::prelude::*;

use super::host::leiden;
use super::host_level::HostLevel;
use super::level::Level;
use super::modularity::{modularity, modularity_of_cut};
use super::moves::{Moves, Workspace};
use super::passes::{CommunityState, Passes, Search, choose, finish};
use crate::analytics::groups::Partition;
use crate::analytics::groups::earlier::{EarlierGroups, few_edits};
use crate::analytics::weights::require_strengths;
use crate::describe::{Describe, JobKind};
use crate::graph::{Csr, Random};
use crate::ops::copy;
use crate::options::{options, require_within};
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Graph, Result, View, WeightKind};

/// A graph of at most this many arcs is the host's.
const HOST_ARCS: usize = 1 << 19;
const MOST_TRIES: usize = 8;
const MOST_PASSES: usize = 16;
/// A search from single nodes is due when one in this many edges has been edited since the last.
const EDITED_ONE_IN: usize = 20;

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
        let (start, edits) = self.last_communities(planner, graph).unzip();
        let edits = edits.flatten();
        if rows.arc_count() <= HOST_ARCS {
            let labels = self.search_on_host(graph, start, edits.is_none())?;
            return finish(planner, &planner.upload(&labels)?, edits.unwrap_or(0), None);
        }
        let (first, mut work) = Level::first(planner, graph, rows)?;
        let (workspace, labels) = (Workspace::new(planner, &first, self.resolution)?, first.nodes.labels.clone());
        let search = match (&start, edits) {
            (Some(_), None) => Search::Warm { seed: self.seed },
            _ => Search::Only { edits: edits.unwrap_or(0) },
        };
        let passes = Passes::new(Moves::new(planner, first, &workspace)?, self.resolution, self.seed, search);
        let Some(start) = start else { return passes.start_alone(planner, work) };
        work.append(&copy(planner, &planner.upload(&start)?, &labels)?);
        passes.resume(planner, work)
    }

    fn output(&self, state: &CommunityState, readback: &Readback) -> Result<Partition> {
        let cut = state.cut.as_ref().map(|(cut, volumes)| readback.get(volumes).map(|it| (*cut, it))).transpose()?;
        let quality = |labels: &[u32], count| {
            Some(match cut {
                Some((cut, volumes)) => modularity_of_cut(cut, &volumes, labels, count, self.resolution),
                None => modularity(&state.graph, labels, count, self.resolution),
            })
        };
        Ok(Partition { edits: state.edits, ..Partition::read(&state.partition, readback, quality)? })
    }
}

impl Communities {
    /// The communities to start from, and the edits since a search from single nodes unless another is due. A new seed
    /// asks for other communities, so it has none.
    fn last_communities(&self, planner: &Planner, graph: &Graph) -> Option<(Vec<u32>, Option<usize>)> {
        let options = planner.previous_options::<Self>().filter(|options| options.seed == self.seed)?;
        let (last, Some(old)) = planner.checkpoint::<Partition>()? else { return None };
        let edits = few_edits(graph, old, last.edits, EDITED_ONE_IN).filter(|_| options.resolution == self.resolution);
        Some((EarlierGroups::new(graph, old, &last.labels).start(), edits))
    }

    fn search_on_host(&self, graph: &Graph, start: Option<Vec<u32>>, is_fresh_due: bool) -> Result<Vec<u32>> {
        let network = HostLevel::of(&Csr::build(graph, View::Symmetric)?);
        let (warm, fresh) = rayon::join(
            || start.map(|start| leiden(&network, start, self.resolution, self.seed, MOST_PASSES)),
            || is_fresh_due.then(|| self.best_of_tries(graph, &network)),
        );
        Ok(match (warm, fresh) {
            (Some(warm), Some(fresh)) => choose(graph, self.resolution, &warm, &fresh).to_vec(),
            (warm, fresh) => warm.or(fresh).unwrap_or_default(),
        })
    }

    /// On a small graph the seed matters most, and further tries cost least.
    fn best_of_tries(&self, graph: &Graph, network: &HostLevel) -> Vec<u32> {
        let nodes = graph.node_count();
        let mut random = Random::new(self.seed);
        let tries = (HOST_ARCS / (network.arcs.len() + nodes).max(1)).clamp(1, MOST_TRIES);
        let seeds: Vec<_> = (0..tries).map(|_| random.next_u64()).collect();
        let tried = seeds.into_par_iter().map(|seed| {
            let labels = leiden(network, (0..nodes as u32).collect(), self.resolution, seed, MOST_PASSES);
            (modularity(graph, &labels, nodes, self.resolution), labels)
        });
        tried.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }
}
