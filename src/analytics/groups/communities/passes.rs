//! The phases of Leiden on a large graph. A pass goes down through ever coarser levels to one that the host finishes,
//! and up again. Nodes move on every level, both ways.

use std::sync::Arc;

use super::host::leiden;
use super::level::Level;
use super::modularity::modularity;
use super::moves::{Moves, Sweeps, repeated};
use crate::analytics::groups::Partition;
use crate::analytics::groups::partition::PartitionState;
use crate::gpu::{Buffer, Recording};
use crate::graph::Random;
use crate::ops::{connect, copy, gather, sequence, stop_when_stable};
use crate::schedule::{Plan, Planner, Steps};
use crate::{Graph, Result, View};

/// A level of at most this many arcs is the host's, which makes so many passes of its own on it.
const HOST_LEVEL_ARCS: usize = 1 << 15;
const HOST_PASSES: usize = 3;
const MOST_PASSES: u32 = 4;
/// A pass that closes less than this share of the gap to a modularity of 1 is the last.
const LEAST_GAIN: f64 = 0.002;
/// The sweeps on the way down and up, in a pass from single nodes. The heat takes it out of the first, poor optimum.
const FIRST_SWEEPS: [Sweeps; 2] = [Sweeps { count: 4, heat: 0.0 }, Sweeps { count: 24, heat: 0.4 }];
const LATER_SWEEPS: [Sweeps; 2] = [Sweeps { count: 1, heat: 0.0 }, Sweeps { count: 8, heat: 0.0 }];
/// On the way up, a level of more arcs than this gets fewer sweeps, down to a third. The last ones gain least.
const SMALL_ARCS: usize = 1 << 22;
/// Sweeps over more arcs than this in all get a phase of their own, which frames can divide and which can end early.
const BRIEF_ARCS: usize = 1 << 24;
const BRIEF_ARCS_IN_SOFTWARE: usize = 1 << 18;
/// Moves of fewer than one in this many nodes end such a phase.
const FEW: usize = 2000;
/// The gain in modularity for which communities may change all over.
const CLEAR_GAIN: f64 = 0.005;

pub struct CommunityState {
    pub(super) graph: Graph,
    pub(super) partition: PartitionState,
    pub(super) edits: usize,
    /// The arcs between communities and each node's volume, if the device has them exactly.
    pub(super) cut: Option<(f64, Buffer<u32>)>,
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

#[derive(Clone, Copy)]
enum Way {
    Down,
    Up,
}

/// Where the passes stand. Each method adds to the `work` that is not yet in a plan, until one makes a phase of it.
#[derive(Clone)]
pub(super) struct Passes {
    first: Arc<Moves>,
    /// From the second level down to the present one.
    coarser: Vec<Arc<Moves>>,
    count: u32,
    /// There is none in a pass from single nodes.
    before: Option<BeforePass>,
    resolution: f32,
    random: Random,
    search: Search,
}

/// The communities that a pass began with.
#[derive(Clone)]
struct BeforePass {
    labels: Buffer<u32>,
    modularity: f64,
    cut: f64,
}

type Phase = Result<Plan<CommunityState>>;

impl Passes {
    pub(super) fn new(first: Moves, resolution: f32, seed: u64, search: Search) -> Self {
        let (first, random) = (Arc::new(first), Random::new(seed));
        Self { first, coarser: Vec::new(), count: 0, before: None, resolution, random, search }
    }

    pub(super) fn start_alone(self, planner: &Planner, mut work: Recording) -> Phase {
        work.append(&sequence(planner, &self.first.level.nodes.labels)?);
        self.move_nodes(planner, work, Way::Down)
    }

    /// Starts from the labels that `work` leaves in the first level.
    pub(super) fn resume(self, planner: &Planner, mut work: Recording) -> Phase {
        work.append(&self.first.begin(planner, Sweeps { count: 0, heat: 0.0 }, 0)?);
        self.measure(planner, work)
    }

    fn present(&self) -> Arc<Moves> {
        self.coarser.last().unwrap_or(&self.first).clone()
    }

    fn sweeps(&self, way: Way) -> Sweeps {
        let [down, up] = if self.before.is_none() { FIRST_SWEEPS } else { LATER_SWEEPS };
        let fewer = up.count as usize * SMALL_ARCS / self.present().level.rows.arc_count().max(SMALL_ARCS);
        match way {
            Way::Down => down,
            Way::Up => Sweeps { count: (fewer as u32).max(up.count / 3), ..up },
        }
    }

    fn move_nodes(mut self, planner: &Planner, mut work: Recording, way: Way) -> Phase {
        let moves = self.present();
        let (arcs, sweeps) = (moves.level.rows.arc_count(), self.sweeps(way));
        work.append(&moves.begin(planner, sweeps, self.random.next_u64() as u32)?);
        let go_on = move |passes: Self, planner: &Planner, work| match way {
            Way::Down => passes.refine(planner, work),
            Way::Up => passes.ascend(planner, work),
        };
        let brief = if planner.gpu().is_software() { BRIEF_ARCS_IN_SOFTWARE } else { BRIEF_ARCS };
        if arcs <= brief / sweeps.count as usize {
            work.append(&repeated(&moves.sweep, sweeps.count as usize));
            return go_on(self, planner, work);
        }
        let stop = stop_when_stable(planner, &moves.workspace.changes, (moves.level.rows.row_count() / FEW) as u32)?;
        let plan =
            Plan::intermediate().setup(work).step(moves.sweep.clone()).step(stop).steps(Steps::AtMost(sweeps.count));
        Ok(plan.then_ahead(move |planner| go_on(self.clone(), planner, Recording::default())))
    }

    fn refine(mut self, planner: &Planner, work: Recording) -> Phase {
        let moves = self.present();
        let plan = moves.refine(planner, Plan::intermediate().step(work), self.random.next_u64() as u32)?;
        Ok(plan.then(move |readback, planner| {
            let (mut coarse, nodes) = (moves.coarser(readback)?, moves.level.rows.row_count());
            let has_stalled = coarse.rows.row_count() >= nodes - nodes / 16;
            if has_stalled || coarse.rows.arc_count() <= HOST_LEVEL_ARCS {
                return Ok(self.clone().turn_on_host(coarse));
            }
            let (tiered, listed) = rayon::join(
                || coarse.rows.with_tiers(|order| planner.upload(order)),
                || coarse.rows.list_pieces(planner),
            );
            coarse.rows = listed.and(tiered)?;
            let mut next = self.clone();
            next.coarser.push(Arc::new(Moves::new(planner, coarse, &moves.workspace)?));
            next.move_nodes(planner, Recording::default(), Way::Down)
        }))
    }

    /// The host finds the communities of the `coarsest` level, and the way up begins.
    fn turn_on_host(mut self, coarsest: Level) -> Plan<CommunityState> {
        let seed = self.random.next_u64();
        coarsest.read(Plan::intermediate()).then(move |readback, planner| {
            let (network, labels) = coarsest.to_host(readback)?;
            let labels = planner.upload(&leiden(&network, labels, self.resolution, seed, HOST_PASSES))?;
            let name = gather(planner, &coarsest.nodes.origins, &labels, &coarsest.nodes.labels)?;
            self.clone().move_nodes(planner, [name, self.present().project.clone()].into_iter().collect(), Way::Up)
        })
    }

    fn ascend(mut self, planner: &Planner, mut work: Recording) -> Phase {
        if self.coarser.pop().is_none() {
            self.count += 1;
            return self.measure(planner, work);
        }
        work.push(self.present().project.clone());
        self.move_nodes(planner, work, Way::Up)
    }

    /// Another pass follows, unless the last has gained little. Nodes move all at once, so it can even have lost.
    fn measure(self, planner: &Planner, work: Recording) -> Phase {
        let (sums, measure) = self.first.level.measure(planner, &self.first.workspace.totals)?;
        Ok(Plan::intermediate().step(work).step(measure).read(&sums).then(move |readback, planner| {
            let (sums, level) = (readback.get(&sums)?, &self.first.level);
            let (modularity, cut) = (level.modularity(&sums, self.resolution), Level::cut(&sums));
            let kept = match self.before.clone() {
                Some(before) if modularity < before.modularity => {
                    return self.clone().end(planner, before.labels, before.cut);
                }
                Some(before)
                    if self.count == MOST_PASSES
                        || modularity - before.modularity <= LEAST_GAIN * (1.0 - modularity) =>
                {
                    return self.clone().end(planner, level.nodes.labels.clone(), cut);
                }
                Some(before) => before.labels,
                None => planner.zeroed(level.nodes.labels.len())?,
            };
            let keep = copy(planner, &level.nodes.labels, &kept)?;
            let before = Some(BeforePass { labels: kept, modularity, cut });
            Self { before, ..self.clone() }.move_nodes(planner, keep, Way::Down)
        }))
    }

    fn end(self, planner: &Planner, labels: Buffer<u32>, cut: f64) -> Phase {
        let read = Plan::intermediate().read(&labels);
        Ok(match self.search.clone() {
            Search::Only { edits } => {
                let Level { rows, nodes, .. } = &self.first.level;
                finish(planner, &labels, edits, (!rows.is_weighted()).then(|| (cut, nodes.volumes.clone())))?
            }
            Search::Warm { seed } => read.then(move |readback, planner| {
                let search = Search::Fresh { warm: Arc::new(readback.get(&labels)?) };
                let fresh = Self { count: 0, before: None, random: Random::new(seed), search, ..self.clone() };
                fresh.start_alone(planner, Recording::default())
            }),
            Search::Fresh { warm } => read.then(move |readback, planner| {
                let fresh = readback.get(&labels)?;
                finish(planner, &planner.upload(choose(planner.graph()?, self.resolution, &warm, &fresh))?, 0, None)
            }),
        })
    }
}

/// The last phase splits any community that the last moves have cut in two.
pub(super) fn finish(planner: &Planner, labels: &Buffer<u32>, edits: usize, cut: Option<(f64, Buffer<u32>)>) -> Phase {
    let graph = planner.graph()?.clone();
    let (roots, work) = connect(planner, planner.view(View::Symmetric)?, Some(labels))?;
    let plan = Partition::plan(planner, work, &roots, |partition| CommunityState {
        graph,
        partition,
        edits,
        cut: cut.clone(),
    })?;
    Ok(cut.iter().fold(plan, |plan, (_, volumes)| plan.read(volumes)))
}
