//! The phases of Leiden on a large graph: move nodes, refine, and so on down to a level that the host finishes.

use super::host::leiden;
use super::level::{Level, MoveParams};
use crate::analytics::groups::Partition;
use crate::gpu::{Buffer, Recording};
use crate::graph::Random;
use crate::ops::{connect, gather, stop_when_stable};
use crate::schedule::{Plan, Planner, Steps};
use crate::{Graph, Result, View};

/// A level of at most this many arcs is the host's.
pub(super) const HOST_ARCS: usize = 1 << 19;
const MOST_SWEEPS: u32 = 32;
const MOST_PASSES: u32 = 4;
/// Moves of fewer than one in this many nodes end a level's sweeps, and the passes.
const FEW: usize = 500;

pub struct CommunityState {
    pub(super) graph: Graph,
    pub(super) numbers: Buffer<u32>,
}

/// Where the passes stand. Each method makes one phase, and says what follows it.
#[derive(Clone)]
pub(super) struct Passes {
    pub first: Level,
    pub pass: u32,
    pub resolution: f32,
    pub seed: u64,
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
                return finish(planner, &level.labels);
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
pub(super) fn finish(planner: &Planner, labels: &Buffer<u32>) -> Result<Plan<CommunityState>> {
    let graph = planner.graph()?.clone();
    let (roots, work) = connect(planner, planner.view(View::Symmetric)?, Some(labels))?;
    Partition::plan(planner, work, &roots, |numbers| CommunityState { graph, numbers })
}
