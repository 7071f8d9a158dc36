//! A level of Leiden on the device: the graph itself, or one of the parts of a finer level's communities.

use rayon::prelude::*;

use super::host_level::HostLevel;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::graph::split_by_lengths;
use crate::memory::ITEMS_PER_TASK;
use crate::ops::{SparseRows, Sweep, for_each, sequence};
use crate::schedule::{Plan, Readback};
use crate::{Graph, Result};

/// The sums that threads spread a cut over, so that few wait for each other.
const SHARES: usize = 1024;
/// What stands for 1 in a sum of squares.
const ONE: f32 = (1u32 << 31) as f32;

/// A graph with integer weights, and a community for each node.
#[derive(Clone)]
pub(super) struct Level {
    pub rows: SparseRows,
    pub nodes: Nodes,
    /// The volume of the whole graph.
    pub total: f64,
}

#[derive(Clone)]
pub(super) struct Nodes {
    /// The weighted degrees of the original nodes that each one stands for.
    pub volumes: Buffer<u32>,
    /// One of those nodes, which gives a label that no other node of any level can bring.
    pub origins: Buffer<u32>,
    /// Each is less than the number of original nodes.
    pub labels: Buffer<u32>,
}

impl Nodes {
    pub(super) fn zeroed(context: &Context, count: usize) -> Result<Self> {
        Ok(Self { volumes: context.zeroed(count)?, origins: context.zeroed(count)?, labels: context.zeroed(count)? })
    }

    pub(super) fn first(&self, count: usize) -> Result<Self> {
        let first = |buffer: &Buffer<u32>| buffer.slice(0..count);
        Ok(Self { volumes: first(&self.volumes)?, origins: first(&self.origins)?, labels: first(&self.labels)? })
    }
}

impl Level {
    /// The first level, with its weights scaled so that all volumes fit a `u32`, and the work that fills it but for
    /// the labels.
    pub(super) fn first(context: &Context, graph: &Graph, rows: &SparseRows) -> Result<(Self, Recording)> {
        let weights = graph.weights().unwrap_or_default();
        let sums: Vec<f64> =
            weights.par_chunks(ITEMS_PER_TASK).map(|some| some.iter().copied().map(f64::from).sum()).collect();
        // A power of two keeps whole weights exact.
        let scale = (f64::from(1u32 << 30) / sums.iter().sum::<f64>().max(1e-25)).log2().floor().exp2() as f32;
        let units = |&weight: &f32| ((weight * scale).round_ties_even() as u64).max(u64::from(weight > 0.0));
        let edge_units =
            graph.weights().map_or(graph.edge_count() as u64, |weights| weights.par_iter().map(units).sum());

        let nodes = Nodes::zeroed(context, rows.row_count())?;
        let mut work = sequence(context, &nodes.origins)?;
        let mut level = Self { rows: rows.clone(), nodes, total: (2.0 * edge_units as f64).max(1.0) };
        for window in &mut level.rows.windows {
            let mut within = rows.clone();
            within.windows = vec![window.clone()];
            window.weights = rows.is_weighted().then(|| context.zeroed(window.arcs().len())).transpose()?;
            let kernel = kernel!("analytics/groups/communities/scale_weights");
            work.append(&Sweep::new(context, &within)?.record(kernel, |binder| {
                binder.bind_some("units", window.weights()).bind("volumes", &level.nodes.volumes).param("scale", scale)
            })?);
        }
        Ok((level, work))
    }

    /// The sums for [`modularity`](Self::modularity), and the work that makes them from the communities' `totals`.
    pub(super) fn measure(&self, context: &Context, totals: &Buffer<u32>) -> Result<(Buffer<u32>, Recording)> {
        let sums = context.zeroed(SHARES + 1)?;
        let kernel = kernel!("analytics/groups/communities/sum_cut").constant("SHARES", SHARES as u32);
        let mut work = Sweep::new(context, &self.rows)?
            .record(kernel, |binder| binder.bind("labels", &self.nodes.labels).bind("sums", &sums))?;
        let kernel =
            kernel!("analytics/groups/communities/sum_squares").constant("SHARES", SHARES as u32).constant("ONE", ONE);
        work.push(for_each(context, kernel, totals.len(), |binder| {
            binder.bind("totals", totals).bind("sums", &sums).param("total", self.total as f32)
        })?);
        Ok((sums, work.stage("measure")))
    }

    /// The weight of the arcs between communities.
    pub(super) fn cut(sums: &[u32]) -> f64 {
        sums[..SHARES].iter().copied().map(f64::from).sum()
    }

    pub(super) fn modularity(&self, sums: &[u32], resolution: f32) -> f64 {
        1.0 - Self::cut(sums) / self.total - f64::from(resolution) * f64::from(sums[SHARES]) / f64::from(ONE)
    }

    /// Has `plan` read what [`to_host`](Self::to_host) needs.
    pub(super) fn read<S: Send + Sync + 'static>(&self, plan: Plan<S>) -> Plan<S> {
        let plan = plan.read(&self.nodes.volumes).read(&self.nodes.labels);
        let windows = self.rows.windows().iter();
        windows.fold(plan, |plan, arcs| arcs.weights().into_iter().fold(plan.read(arcs.neighbors()), Plan::read))
    }

    /// A level of parts on the host, and its labels numbered without gaps.
    pub(super) fn to_host(&self, readback: &Readback) -> Result<(HostLevel, Vec<u32>)> {
        let widened = |buffer: &Buffer<u32>| Ok(readback.get(buffer)?.into_iter().map(f64::from));
        let (offsets, mut arcs) = (self.rows.host_offsets().to_vec(), Vec::with_capacity(self.rows.arc_count()));
        for window in self.rows.windows() {
            let weights: Option<Result<_>> = window.weights().map(|weights| widened(&weights.cast()));
            arcs.extend(readback.get(window.neighbors())?.into_iter().zip(weights.transpose()?.into_iter().flatten()));
        }
        // The order within a row decides ties on the host, and on the device it differs from run to run.
        let rows = split_by_lengths(&mut arcs, offsets.windows(2).map(|row| (row[1] - row[0]) as usize));
        rows.into_par_iter().with_min_len(16).for_each(|row| row.sort_unstable_by_key(|&(other, _)| other));

        let mut labels = readback.get(&self.nodes.labels)?;
        let mut used = labels.clone();
        used.sort_unstable();
        used.dedup();
        labels.iter_mut().for_each(|label| *label = used.partition_point(|other| other < label) as u32);
        Ok((HostLevel { offsets, arcs, volumes: widened(&self.nodes.volumes)?.collect(), total: self.total }, labels))
    }
}
