//! The work on a level: local moving, the refinement that makes the next level, and the way back from that.

use super::level::{Level, Nodes};
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Recording, kernel, shader};
use crate::ops::{Aggregation, SumTables, Vote, fill, for_each};
use crate::schedule::{Plan, Readback};

/// The turns in which a sweep of local moving lets every node move once.
const TURNS: u32 = 4;
const REFINING_TURNS: usize = 5;
/// The sweeps without heat that follow those with some.
const COLD_SWEEPS: u32 = 2;

/// The buffers that the levels use one after another.
#[derive(Clone)]
pub(super) struct Workspace {
    /// The volume of each community or part.
    pub totals: Buffer<u32>,
    /// Its first element counts the moves.
    pub changes: Buffer<u32>,
    proposed: Buffer<u32>,
    /// In refinement, each node's part and community.
    pairs: Buffer<[u32; 2]>,
    /// `Turns` of `analytics/groups/communities/turns.wgsl`. Since the device counts them, all turns are one recording.
    turns: Buffer<[u32; 4]>,
    tables: SumTables,
    /// The resolution over the volume of the graph.
    penalty: f32,
}

impl Workspace {
    pub(super) fn new(context: &Context, first: &Level, resolution: f32) -> Result<Self> {
        let nodes = first.rows.row_count();
        Ok(Self {
            totals: context.zeroed(nodes)?,
            changes: context.zeroed(2)?,
            proposed: context.zeroed(nodes)?,
            pairs: context.zeroed(nodes)?,
            turns: context.zeroed(1)?,
            tables: SumTables::default(),
            penalty: (f64::from(resolution) / first.total) as f32,
        })
    }
}

/// Some sweeps of local moving.
#[derive(Clone, Copy)]
pub(super) struct Sweeps {
    pub count: u32,
    /// The greatest share of its links to its own community that a node overlooks at first. This falls to 0.
    pub heat: f32,
}

/// A level with its work, all of which can run again.
pub(super) struct Moves {
    pub level: Level,
    pub workspace: Workspace,
    /// One sweep of local moving, after [`begin`](Self::begin).
    pub sweep: Recording,
    /// Gives the nodes the communities that their parts have in the next level.
    pub project: Dispatch,
    parts: Buffer<u32>,
    coarsen: Recording,
    aggregation: Aggregation,
    coarse: Nodes,
}

impl Moves {
    pub(super) fn new(context: &Context, level: Level, workspace: &Workspace) -> Result<Self> {
        let (Level { rows, nodes, .. }, count) = (&level, level.rows.row_count());
        let (parts, coarse) = (context.zeroed(count)?, Nodes::zeroed(context, count)?);
        let (aggregation, aggregate) = Aggregation::record(context, rows, &parts, &workspace.tables)?;
        let vote = Vote::new(context, rows, &workspace.tables)?;
        let turn = |propose: Kernel, groups: Groups| -> Result<Recording> {
            let propose = (propose.with(shader!("analytics/groups/communities/propose")))
                .with(shader!("analytics/groups/communities/turns"))
                .constant("TURNS", TURNS);
            let mut turn = vote.record(propose, |binder| groups.bind(binder))?;
            turn.push(groups.each(context, kernel!("analytics/groups/communities/apply_moves"), |binder| binder)?);
            Ok(turn)
        };
        let communities = Groups { nodes, workspace, parts: None };
        let sweep =
            repeated(&turn(kernel!("analytics/groups/communities/propose_moves"), communities)?, TURNS as usize);
        let refine =
            turn(kernel!("analytics/groups/communities/propose_parts"), Groups { parts: Some(&parts), ..communities })?;

        let mut coarsen = repeated(&refine, REFINING_TURNS).stage("refine");
        coarsen.append(&aggregate);
        let between_levels = |kernel| {
            for_each(context, kernel, count, |binder| {
                (communities.bind(binder).bind("origins", &nodes.origins))
                    .bind("parts", &parts)
                    .bind("numbers", &aggregation.numbers)
                    .bind("coarse_volumes", &coarse.volumes)
                    .bind("coarse_origins", &coarse.origins)
                    .bind("coarse_labels", &coarse.labels)
            })
        };
        coarsen.push(between_levels(kernel!("analytics/groups/communities/coarsen"))?);
        let project = between_levels(kernel!("analytics/groups/communities/project"))?;
        let (sweep, coarsen) = (sweep.stage("move"), coarsen.stage("aggregate"));
        Ok(Self { level, workspace: workspace.clone(), sweep, project, parts, coarsen, aggregation, coarse })
    }

    /// What comes before `sweeps`, and adds up the communities' totals.
    pub(super) fn begin(&self, context: &Context, sweeps: Sweeps, seed: u32) -> Result<Recording> {
        let cooling = sweeps.heat / (TURNS * sweeps.count.saturating_sub(COLD_SWEEPS).max(1)) as f32;
        let mut work = fill(context, &self.workspace.totals, 0)?;
        work.push(self.load(context, None, seed, [sweeps.heat, cooling])?);
        Ok(work.stage("move"))
    }

    fn load(
        &self,
        context: &Context,
        parts: Option<&Buffer<u32>>,
        seed: u32,
        [heat, cooling]: [f32; 2],
    ) -> Result<Dispatch> {
        let groups = Groups { nodes: &self.level.nodes, workspace: &self.workspace, parts };
        groups.each(context, kernel!("analytics/groups/communities/load_nodes"), |binder| {
            binder.param("seed", seed).param("number", 0u32).param("heat", heat).param("cooling", cooling)
        })
    }

    /// Has `plan` split the communities into connected parts, and read what [`coarser`](Self::coarser) needs.
    pub(super) fn refine<S: Send + Sync + 'static>(
        &self,
        context: &Context,
        plan: Plan<S>,
        seed: u32,
    ) -> Result<Plan<S>> {
        let load = Recording::from(self.load(context, Some(&self.parts), seed, [0.0; 2])?).stage("refine");
        Ok(plan.step(load).step(self.coarsen.clone()).read(&self.aggregation.count).read(&self.aggregation.offsets))
    }

    /// The level of the parts, without degree tiers. A part that no arc leaves has no node in it.
    pub(super) fn coarser(&self, readback: &Readback) -> Result<Level> {
        let count = readback.get(&self.aggregation.count)?[0] as usize;
        let rows = self.aggregation.rows(count, readback.get(&self.aggregation.offsets)?)?;
        Ok(Level { rows, nodes: self.coarse.first(count)?, total: self.level.total })
    }
}

pub(super) fn repeated(work: &Recording, times: usize) -> Recording {
    let mut all = Recording::default();
    (0..times).for_each(|_| all.append(work));
    all
}

/// The groups that nodes move between: communities, or else their `parts`.
#[derive(Clone, Copy)]
struct Groups<'a> {
    nodes: &'a Nodes,
    workspace: &'a Workspace,
    parts: Option<&'a Buffer<u32>>,
}

impl Groups<'_> {
    fn bind<'b>(self, binder: Binder<'b>) -> Binder<'b> {
        let Self { nodes, workspace, parts } = self;
        (binder.bind("volumes", &nodes.volumes).bind("labels", &nodes.labels))
            .bind("groups", &parts.map_or_else(|| nodes.labels.clone(), |_| workspace.pairs.cast()))
            .bind("proposed", parts.unwrap_or(&workspace.proposed))
            .bind("totals", &workspace.totals)
            .bind("changes", &workspace.changes)
            .bind("turns", &workspace.turns)
            .param("penalty", workspace.penalty)
    }

    fn each<'b>(
        self,
        context: &'b Context,
        kernel: Kernel,
        bind: impl FnOnce(Binder<'b>) -> Binder<'b>,
    ) -> Result<Dispatch> {
        let kernel =
            kernel.with(shader!("analytics/groups/communities/turns")).constant("REFINES", self.parts.is_some());
        for_each(context, kernel, self.nodes.labels.len(), |binder| bind(self.bind(binder)))
    }
}
