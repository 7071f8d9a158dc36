//! Communities by the Leiden method.
//!
//! A pass moves nodes between communities, splits each community into connected parts, and goes on with a graph of
//! those parts. The device takes the large levels, with integer weights so that every run agrees, and the host takes
//! the rest. At the end, any community that the last moves have cut in two is split.

mod host;
mod level;
mod modularity;

use rayon::prelude::*;

use self::host::{Network, leiden};
use self::level::{Level, Rules};
use self::modularity::modularity;
use crate::analytics::groups::partition::Partition;
use crate::analytics::phase::{Phase, Phased, phases};
use crate::analytics::weights::require_strengths;
use crate::gpu::{Buffer, Recording};
use crate::graph::{Csr, Random};
use crate::ops::{connect, gather};
use crate::options::{options, require_within};
use crate::schedule::{Algorithm, Plan, Planner, Steps};
use crate::{Graph, Result, View, WeightKind};

/// A level of at most this many arcs is the host's.
const HOST_ARCS: usize = 1 << 19;
const MOST_TRIES: usize = 8;
const MOST_SWEEPS: u32 = 32;
const MOST_PASSES: u32 = 4;
/// Moves of fewer than one in this many nodes end a level's sweeps, and the passes.
const FEW: usize = 500;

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

impl Algorithm for Communities {
    const NAME: &'static str = "communities";
    const WEIGHTS: Option<WeightKind> = Some(WeightKind::Strengths);
    phases!(Partition);

    fn validate(&self) -> Result<()> {
        require_within("resolution", self.resolution, 0.0..=1e6)
    }

    fn views(&self) -> Vec<View> {
        vec![View::Symmetric]
    }

    fn plan(&self, planner: &Planner) -> Phased<Partition> {
        let (graph, rows) = (planner.graph()?, planner.view(View::Symmetric)?);
        require_strengths(graph, Self::NAME)?;
        if rows.arc_count() <= HOST_ARCS {
            return finish(planner, &planner.upload(&self.best_of_tries(graph)?)?, self.resolution);
        }
        rows.whole(Self::NAME)?;
        let (first, work) = Level::first(planner, graph, rows)?;
        Course { first: first.clone(), pass: 0, resolution: self.resolution, seed: self.seed }
            .move_nodes(planner, first, work)
    }
}

impl Communities {
    /// On a small graph the seed matters most, and further tries cost least.
    fn best_of_tries(&self, graph: &Graph) -> Result<Vec<u32>> {
        let (network, nodes) = (Network::of(&Csr::build(graph, View::Symmetric)?), graph.node_count());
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

/// Where the passes stand. Each method makes one phase, and says what follows it.
#[derive(Clone)]
struct Course {
    first: Level,
    pass: u32,
    resolution: f32,
    seed: u64,
}

impl Course {
    fn draw_rules(&mut self) -> Rules {
        self.seed = Random::new(self.seed).next_u64();
        Rules { resolution: self.resolution, seed: self.seed as u32 }
    }

    fn move_nodes(mut self, planner: &Planner, level: Level, setup: Recording) -> Phased<Partition> {
        let (rules, few) = (self.draw_rules(), (level.rows.row_count() / FEW) as u32);
        let (changes, moved) = (planner.zeroed(2)?, level.clone());
        let buffer = changes.clone();
        let plan = Phase::then(move |readback, planner| {
            let follows_pass = self.pass > 0 && moved.members.is_none();
            if follows_pass && (self.pass == MOST_PASSES || readback.get(&buffer)?[1] <= few) {
                return finish(planner, &moved.labels, self.resolution);
            }
            self.clone().refine(planner, &moved)
        });
        let plan = plan.setup(setup).steps(Steps::AtMost(MOST_SWEEPS)).largest_batch(2).read(&changes);
        level.move_nodes(planner, plan, rules, &changes, few)
    }

    fn refine(mut self, planner: &Planner, level: &Level) -> Phased<Partition> {
        let (coarsening, work) = level.refine(planner, self.draw_rules())?;
        let (sizes, nodes) = (coarsening.sizes(), level.linked_nodes());
        let plan = Phase::then(move |readback, planner| {
            let coarse = coarsening.level(planner, readback)?;
            let has_stalled = coarse.linked_nodes() >= nodes - nodes / 16;
            match has_stalled || coarse.rows.arc_count() <= HOST_ARCS {
                true => Ok(self.clone().hand_over(coarse)),
                false => self.clone().move_nodes(planner, coarse, Recording::default()),
            }
        });
        Ok(sizes.iter().fold(plan.step(work), |plan, size| plan.read(size)))
    }

    /// The host ends the pass, and its communities start the next.
    fn hand_over(self, level: Level) -> Plan<Phase<Partition>> {
        let last = level.clone();
        level.read(Phase::then(move |readback, planner| {
            let labels = leiden(&last.network(readback)?, readback.get(&last.labels)?, self.resolution, self.seed);
            let labels = planner.upload(&labels)?;
            let spread = last.members.iter().map(|members| gather(planner, &labels, members, &self.first.labels));
            let next = Self { pass: self.pass + 1, ..self.clone() };
            next.move_nodes(planner, self.first.clone(), spread.collect::<Result<_>>()?)
        }))
    }
}

fn finish(planner: &Planner, labels: &Buffer<u32>, resolution: f32) -> Phased<Partition> {
    let graph = planner.graph()?.clone();
    let (roots, work) = connect(planner, planner.view(View::Symmetric)?, Some(labels))?;
    Partition::plan(planner, work, &roots, move |partition| {
        Some(modularity(&graph, &partition.labels, partition.count, resolution))
    })
}
