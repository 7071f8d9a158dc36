//! One level of Leiden on the device: local moving, then refinement and contraction.

use rayon::prelude::*;

use super::host::HostLevel;
use crate::gpu::{Binder, Buffer, Context, Dispatch, Kernel, Recording, kernel, shader};
use crate::ops::{Contraction, Merge, SparseRows, Sweep, Vote, exclusive_scan, for_each, gather, sequence};
use crate::schedule::{Plan, Readback};
use crate::{Graph, Result};

/// The turns in which a sweep of local moving lets every node move once.
const TURNS: u32 = 4;
/// For each turn of refinement, one in how many of the lone nodes stays to be joined.
const STAYING: [u32; 5] = [4, 4, 2, 2, 2];

/// A graph with integer weights, and a community for each node.
#[derive(Clone)]
pub(super) struct Level {
    pub rows: SparseRows,
    /// The weighted degrees of the original nodes that each node stands for.
    volumes: Buffer<u32>,
    /// Each is less than the number of original nodes.
    pub labels: Buffer<u32>,
    /// For each original node, its node in this level. The first level has none.
    pub members: Option<Buffer<u32>>,
    /// The volume of the whole graph.
    total: f64,
}

/// What a phase needs to move nodes.
#[derive(Clone, Copy)]
pub(super) struct MoveParams {
    pub resolution: f32,
    pub seed: u32,
}

impl Level {
    /// The first level, with its weights scaled so that all volumes fit a `u32`, and the work that fills it.
    /// Each node is in a community of its own.
    pub(super) fn first(context: &Context, graph: &Graph, rows: &SparseRows) -> Result<(Self, Recording)> {
        let weights = graph.weights().unwrap_or_default();
        let sum: f64 = weights.iter().copied().map(f64::from).sum();
        // A power of two keeps whole weights exact.
        let scale = (f64::from(1u32 << 30) / sum.max(1e-25)).log2().floor().exp2() as f32;
        let units = |&weight: &f32| ((weight * scale).round_ties_even() as u64).max(u64::from(weight > 0.0));
        let edge_units =
            graph.weights().map_or(graph.edge_count() as u64, |weights| weights.par_iter().map(units).sum());

        let (volumes, labels) = (context.zeroed(rows.row_count())?, context.zeroed(rows.row_count())?);
        let mut level = Self { rows: rows.clone(), volumes, labels, members: None, total: 2.0 * edge_units as f64 };
        let units = rows.is_weighted().then(|| context.zeroed(rows.arc_count())).transpose()?;
        let mut work = Sweep::new(context, rows)?
            .record(kernel!("analytics/groups/communities/scale_weights"), |binder| {
                binder.bind_some("units", units.as_ref()).bind("volumes", &level.volumes).param("scale", scale)
            })?;
        work.append(&sequence(context, &level.labels)?);
        level.rows.windows[0].weights = units;
        Ok((level, work))
    }

    /// The nodes that can still join others.
    pub(super) fn linked_nodes(&self) -> usize {
        self.rows.host_offsets().par_windows(2).filter(|row| row[0] < row[1]).count()
    }

    fn original_nodes(&self) -> usize {
        self.members.as_ref().unwrap_or(&self.labels).len()
    }

    /// The setup of local moving, and one sweep of it, which adds its moves to `changes[0]`.
    pub(super) fn move_nodes(
        &self,
        context: &Context,
        params: MoveParams,
        changes: &Buffer<u32>,
    ) -> Result<(Recording, Recording)> {
        let (groups, setup) = Groups::new(context, self, params, false)?;
        let mut sweep = Recording::default();
        for turn in 0..TURNS {
            sweep.append(&groups.turn(turn, Some(changes))?);
        }
        sweep.push(groups.each(kernel!("analytics/groups/communities/store_groups"), 0, |binder| {
            binder.bind("groups", &self.labels)
        })?);
        Ok((setup, sweep.stage("move")))
    }

    /// Splits the communities into connected parts, and makes the next level of those.
    pub(super) fn refine(&self, context: &Context, params: MoveParams) -> Result<(Coarsening, Recording)> {
        let count = self.rows.row_count();
        let (parts, mut work) = Groups::new(context, self, params, true)?;
        for (turn, one_in) in (0..).zip(STAYING) {
            let choose =
                kernel!("analytics/groups/communities/choose_movers", "lib/keys").constant("STAYS_ONE_IN", one_in);
            work.push(parts.each(choose, turn, |binder| binder)?);
            work.append(&parts.turn(turn, None)?);
        }
        let (groups, numbers) = (context.zeroed(count)?, context.zeroed(count + 1)?);
        let (volumes, labels) = (context.zeroed(count)?, context.zeroed(count)?);
        work.push(parts.each(kernel!("analytics/groups/communities/store_groups"), 0, |binder| {
            binder.bind("groups", &groups).bind("numbers", &numbers)
        })?);
        work.append(&exclusive_scan(context, &numbers)?);
        work.push(parts.each(kernel!("analytics/groups/communities/coarsen"), 0, |binder| {
            let binder = binder.bind("groups", &groups).bind("numbers", &numbers);
            binder.bind("coarse_volumes", &volumes).bind("coarse_labels", &labels)
        })?);
        let members = match &self.members {
            Some(members) => {
                let coarser = context.zeroed(members.len())?;
                work.push(gather(context, &groups, members, &coarser)?);
                coarser
            }
            None => groups.clone(),
        };
        let mut work = work.stage("refine");
        let between = kernel!("analytics/groups/communities/between_parts");
        let (contraction, contract) = Contraction::record(context, &self.rows, Some(Merge::Sum), between, |binder| {
            binder.bind("groups", &groups)
        })?;
        work.append(&contract.stage("contract"));
        let count = numbers.slice(count..count + 1)?;
        Ok((Coarsening { contraction, count, volumes, labels, members, total: self.total }, work))
    }

    /// Has `plan` read what [`to_host`](Self::to_host) needs.
    pub(super) fn read<S: Send + Sync + 'static>(&self, plan: Plan<S>) -> Plan<S> {
        let arcs = &self.rows.windows()[0];
        arcs.weights().into_iter().fold(plan.read(arcs.neighbors()).read(&self.volumes).read(&self.labels), Plan::read)
    }

    /// A contracted level on the host.
    pub(super) fn to_host(&self, readback: &Readback) -> Result<HostLevel> {
        let arcs = &self.rows.windows()[0];
        let widened = |buffer: &Buffer<u32>| Ok(readback.get(buffer)?.into_iter().map(f64::from).collect::<Vec<_>>());
        let weights: Result<_> = arcs.weights().map_or(Ok(Vec::new()), |weights| widened(&weights.cast()));
        Ok(HostLevel {
            offsets: self.rows.host_offsets().to_vec(),
            arcs: readback.get(arcs.neighbors())?.into_iter().zip(weights?).collect(),
            volumes: widened(&self.volumes)?,
        })
    }
}

/// A level that is being made.
pub(super) struct Coarsening {
    contraction: Contraction,
    count: Buffer<u32>,
    volumes: Buffer<u32>,
    labels: Buffer<u32>,
    members: Buffer<u32>,
    total: f64,
}

impl Coarsening {
    /// Has `plan` read what [`level`](Self::level) needs.
    pub(super) fn read<S: Send + Sync + 'static>(&self, plan: Plan<S>) -> Plan<S> {
        plan.read(&self.count).read(&self.contraction.offsets)
    }

    pub(super) fn level(&self, context: &Context, readback: &Readback) -> Result<Level> {
        let count = readback.get(&self.count)?[0] as usize;
        let mut offsets = readback.get(&self.contraction.offsets)?;
        offsets.truncate(count + 1);
        Ok(Level {
            rows: self.contraction.rows(context, offsets)?,
            volumes: self.volumes.slice(0..count)?,
            labels: self.labels.slice(0..count)?,
            members: Some(self.members.clone()),
            total: self.total,
        })
    }
}

/// The groups that nodes move between: communities, or the parts of communities.
struct Groups<'a> {
    context: &'a Context,
    vote: Vote<'a>,
    /// `Node` of `analytics/groups/communities/node.wgsl`.
    nodes: Buffer<[u32; 4]>,
    totals: Buffer<u32>,
    refines: bool,
    seed: u32,
    penalty: f32,
}

impl<'a> Groups<'a> {
    fn new(context: &'a Context, level: &'a Level, params: MoveParams, refines: bool) -> Result<(Self, Recording)> {
        let (vote, mut setup) = Vote::new(context, &level.rows)?;
        let (nodes, totals) = (context.zeroed(level.labels.len())?, context.zeroed(level.original_nodes())?);
        let penalty = (f64::from(params.resolution) / level.total.max(1.0)) as f32;
        let groups = Self { context, vote, nodes, totals, refines, seed: params.seed, penalty };
        setup.push(groups.each(kernel!("analytics/groups/communities/load_nodes"), 0, |binder| {
            binder.bind("volumes", &level.volumes).bind("labels", &level.labels)
        })?);
        Ok((groups, setup))
    }

    fn specialize(&self, kernel: Kernel) -> Kernel {
        kernel
            .with(shader!("analytics/groups/communities/node"))
            .constant("REFINES", self.refines)
            .constant("TURNS", TURNS)
    }

    fn bind(&self, binder: Binder<'a>, turn: u32) -> Binder<'a> {
        binder.bind("nodes", &self.nodes).bind("totals", &self.totals).param("seed", self.seed).param("number", turn)
    }

    fn each(&self, kernel: Kernel, turn: u32, bind: impl FnOnce(Binder<'a>) -> Binder<'a>) -> Result<Dispatch> {
        let kernel = self.specialize(kernel).with(shader!("lib/hash"));
        for_each(self.context, kernel, self.nodes.len(), |binder| bind(self.bind(binder, turn)))
    }

    fn turn(&self, turn: u32, changes: Option<&Buffer<u32>>) -> Result<Recording> {
        let propose = self.specialize(kernel!("analytics/groups/communities/propose_moves"));
        let propose = self.vote.record(propose, |binder| self.bind(binder, turn).param("penalty", self.penalty))?;
        let apply = kernel!("analytics/groups/communities/apply_moves", "lib/keys");
        Ok([propose, self.each(apply, turn, |binder| binder.bind_some("changes", changes))?].into_iter().collect())
    }
}
