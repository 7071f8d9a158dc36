//! The phases of Leiden on a large graph: move nodes, refine, and so on down to a level that the host finishes.

use std::sync::Arc;

use super::host::leiden;
use super::level::{Level, MoveParams};
use super::modularity::modularity;
use crate::analytics::groups::Partition;
use crate::analytics::groups::partition::PartitionState;
use crate::gpu::{Buffer, Recording};
use crate::graph::Random;
use crate::ops::{connect, gather, sequence, stop_when_stable};
use crate::schedule::{Plan, Planner, Steps};
use crate::{Graph, Result, View};

/// A level of at most this many arcs is the host's.
pub(super) const HOST_ARCS: usize = 1 << 19;
const MOST_SWEEPS: u32 = 32;
const MOST_PASSES: u32 = 4;
/// Moves of fewer than one in this many nodes end a level's sweeps, and the passes.
const FEW: usize = 500;
/// The gain in modularity for which communities may change all over.
const CLEAR_GAIN: f64 = 0.005;

pub struct CommunityState {
    pub(super) graph: Graph,
    pub(super) partition: PartitionState,
    pub(super) edits: usize,
}

/// Where the passes have started, and so what follows them.
#[derive(Clone)]
pub(super) enum Search {
    /// Their communities are the result, so many edits after a search from single nodes.
    Only { edits: usize },
    /// From the last result. A search from single nodes follows, with this seed.
    Warm { seed: u64 },
    /// From single nodes, to be compared with these communities.
    Fresh { warm: Arc<Vec<u32>> },
}

/// Those that grew from the last result, unless the ones from single nodes are clearly better.
pub(super) fn choose<'a>(graph: &Graph, resolution: f32, warm: &'a [u32], fresh: &'a [u32]) -> &'a [u32] {
    let quality = |labels| modularity(graph, labels, graph.node_count(), resolution);
    if quality(fresh) > quality(warm) + CLEAR_GAIN { fresh } else { warm }
}

/// Where the passes stand. Each method makes one phase, and says what follows it.
#[derive(Clone)]
pub(super) struct Passes {
    pub first: Level,
    pub pass: u32,
    pub resolution: f32,
    pub seed: u64,
    pub search: Search,
}

impl Passes {
    fn next_params(&mut self) -> MoveParams {
        self.seed = Random::new(self.seed).next_u64();
        MoveParams { resolution: self.resolution, seed: self.seed as u32 }
    }

    pub(super) fn move_nodes(
        mut self,
        planner: &Planner,
        level: Level,
        setup: Recording,
    ) -> Result<Plan<CommunityState>> {
        let (changes, few) = (planner.zeroed(2)?, (level.rows.row_count() / FEW) as u32);
        let (load, sweep) = level.move_nodes(planner, self.next_params(), &changes)?;
        let plan = Plan::intermediate()
            .setup(setup)
            .setup(load)
            .step(sweep)
            .step(stop_when_stable(planner, &changes, few)?)
            .steps(Steps::AtMost(MOST_SWEEPS))
            .largest_batch(2)
            .read(&changes);
        Ok(plan.then(move |readback, planner| {
            let follows_pass = self.pass > 0 && level.members.is_none();
            if follows_pass && (self.pass == MOST_PASSES || readback.get(&changes)?[1] <= few) {
                return self.clone().end(planner);
            }
            self.clone().refine(planner, &level)
        }))
    }

    fn refine(mut self, planner: &Planner, level: &Level) -> Result<Plan<CommunityState>> {
        let (coarsening, work) = level.refine(planner, self.next_params())?;
        let nodes = level.linked_nodes();
        Ok(coarsening.read(Plan::intermediate().step(work)).then(move |readback, planner| {
            let coarse = coarsening.level(planner, readback)?;
            let has_stalled = coarse.linked_nodes() >= nodes - nodes / 16;
            match has_stalled || coarse.rows.arc_count() <= HOST_ARCS {
                true => Ok(self.clone().end_pass_on_host(coarse)),
                false => self.clone().move_nodes(planner, coarse, Recording::default()),
            }
        }))
    }

    fn end(self, planner: &Planner) -> Result<Plan<CommunityState>> {
        let labels = self.first.labels.clone();
        let read = Plan::intermediate().read(&labels);
        Ok(match self.search.clone() {
            Search::Only { edits } => finish(planner, &labels, edits)?,
            Search::Warm { seed } => read.then(move |readback, planner| {
                let search = Search::Fresh { warm: Arc::new(readback.get(&labels)?) };
                let fresh = Self { pass: 0, seed, search, ..self.clone() };
                fresh.move_nodes(planner, self.first.clone(), sequence(planner, &labels)?)
            }),
            Search::Fresh { warm } => read.then(move |readback, planner| {
                let fresh = readback.get(&labels)?;
                finish(planner, &planner.upload(choose(planner.graph()?, self.resolution, &warm, &fresh))?, 0)
            }),
        })
    }

    /// The host's communities start the next pass.
    fn end_pass_on_host(self, level: Level) -> Plan<CommunityState> {
        level.read(Plan::intermediate()).then(move |readback, planner| {
            let labels = leiden(&level.to_host(readback)?, readback.get(&level.labels)?, self.resolution, self.seed);
            let labels = planner.upload(&labels)?;
            let spread = level.members.iter().map(|members| gather(planner, &labels, members, &self.first.labels));
            let next = Self { pass: self.pass + 1, ..self.clone() };
            next.move_nodes(planner, self.first.clone(), spread.collect::<Result<_>>()?)
        })
    }
}

/// The last phase splits any community that the last moves have cut in two.
pub(super) fn finish(planner: &Planner, labels: &Buffer<u32>, edits: usize) -> Result<Plan<CommunityState>> {
    let graph = planner.graph()?.clone();
    let (roots, work) = connect(planner, planner.view(View::Symmetric)?, Some(labels))?;
    Partition::plan(planner, work, &roots, |partition| CommunityState { graph, partition, edits })
}
