//! PivotMDS (Brandes and Pich, 2007): classical scaling of the hops from a few pivots, each as far as can be from those
//! before it. It places the largest component, and the others start on a point each.

use std::sync::Arc;

use rayon::prelude::*;

use super::relax::{self, Pass};
use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::graph::Random;
use crate::layout::job::{LayoutJob, LayoutPlan, StartedFrom};
use crate::ops::{Blas, HopSearch, Matrix, STEPS_PER_BATCH, Triangle, for_each};
use crate::schedule::{Plan, Planner, Steps};

const PIVOTS: usize = 32;
const POWER_ROUNDS: usize = 500;

#[derive(Clone)]
struct Pivots {
    job: Arc<LayoutJob>,
    /// A column for each pivot: the squared hops from it, less their mean.
    columns: Buffer<f32>,
    found: usize,
    /// The hops from each node to its nearest pivot.
    nearest: Arc<Vec<u32>>,
    relaxes: bool,
}

/// If it `relaxes`, the result is brought close to rest, as the last level of the multilevel start is.
pub(super) fn begin(planner: &Planner, job: &Arc<LayoutJob>, relaxes: bool) -> Result<Plan<LayoutPlan>> {
    job.finest.find_components(planner.graph()?, &job.model);
    let count = job.finest.count();
    let columns = planner.zeroed(PIVOTS * count.next_multiple_of(64))?;
    let pivots = Pivots { job: job.clone(), columns, found: 0, nearest: Arc::new(vec![u32::MAX; count]), relaxes };
    let members: Vec<u32> = (0..count as u32).filter(|&node| pivots.is_member(node as usize)).collect();
    let first = members[Random::new(job.model.settings.seed).below(members.len())];
    if planner.is_warming_up() {
        drop(pivots.search(planner, first, Recording::default())?);
        drop(pivots.multiply(planner, pivots.store(planner, &planner.zeroed(count)?, &[])?)?);
        drop(pivots.project(planner, &[0.0; PIVOTS * PIVOTS])?);
        return relax::warm_up(planner, job, Pass::resize(job));
    }
    pivots.search(planner, first, Recording::default())
}

impl Pivots {
    fn is_member(&self, node: usize) -> bool {
        self.job.finest.components().is_none_or(|components| components.labels[node] == 0)
    }

    fn member_count(&self) -> f64 {
        self.job.finest.components().map_or(self.nearest.len() as f64, |components| components.sizes[0].into())
    }

    fn matrix(&self) -> Matrix {
        Matrix::column_major(&self.columns, self.nearest.len(), PIVOTS).leading_dimension(self.columns.len() / PIVOTS)
    }

    fn search(&self, planner: &Planner, pivot: u32, setup: Recording) -> Result<Plan<LayoutPlan>> {
        let (HopSearch { hops, .. }, step) = HopSearch::record(planner, &self.job.finest.rows, true, pivot)?;
        let (pivots, buffer) = (self.clone(), hops.clone());
        let plan = self.job.start_phase().then(move |readback, planner| {
            let hops = readback.get(&buffer)?;
            let storing = pivots.store(planner, &buffer, &hops)?;
            let nearest: Vec<u32> = pivots.nearest.par_iter().zip(hops).map(|(&before, now)| before.min(now)).collect();
            let members = (0..nearest.len()).into_par_iter().filter(|&node| pivots.is_member(node));
            let farthest = members.max_by_key(|&node| (nearest[node], node)).unwrap_or(0);
            let pivots = Self { found: pivots.found + 1, nearest: Arc::new(nearest), ..pivots.clone() };
            match pivots.found {
                PIVOTS => pivots.multiply(planner, storing),
                _ => pivots.search(planner, farthest as u32, storing),
            }
        });
        Ok(plan.setup(setup).step(step).steps(Steps::AtMost(u32::MAX)).largest_batch(STEPS_PER_BATCH).read(&hops))
    }

    /// The work that fills the next column. Nodes that the search did not reach keep 0.
    fn store(&self, planner: &Planner, hops: &Buffer<u32>, on_host: &[u32]) -> Result<Recording> {
        let reached = on_host.par_iter().filter(|&&hops| hops != u32::MAX);
        let mean = reached.clone().map(|&hops| u128::from(hops).pow(2)).sum::<u128>() as f64 / reached.count() as f64;
        let height = self.columns.len() / PIVOTS;
        let column = self.columns.slice(self.found * height..(self.found + 1) * height)?;
        let store = for_each(planner, kernel!("layout/start/square_hops"), hops.len(), |binder| {
            binder.bind("hops", hops).bind("column", &column).param("mean", mean as f32)
        })?;
        Ok(store.into())
    }

    fn multiply(&self, planner: &Planner, setup: Recording) -> Result<Plan<LayoutPlan>> {
        let (gram, columns) = (planner.zeroed(PIVOTS * PIVOTS)?, self.matrix());
        let alpha = (0.25 / self.member_count()) as f32;
        let product = Matrix::row_major(&gram, PIVOTS, PIVOTS);
        let work = Blas::new(planner).gemmtr(Triangle::Lower, alpha, &columns.transposed(), &columns, 0.0, &product)?;
        let (pivots, buffer) = (self.clone(), gram.clone());
        let plan =
            self.job.start_phase().then(move |readback, planner| pivots.project(planner, &readback.get(&buffer)?));
        Ok(plan.setup(setup).step(work).read(&gram))
    }

    fn project(&self, planner: &Planner, lower_gram: &[f32]) -> Result<Plan<LayoutPlan>> {
        let (job, relaxes) = (self.job.clone(), self.relaxes);
        let (dim, positions) = (job.model.dim(), job.finest.positions.clone());
        let axes = planner.upload(&axes(lower_gram, dim, job.model.settings.seed))?;
        let (axes, product) =
            (Matrix::column_major(&axes, PIVOTS, dim), Matrix::row_major(&positions, self.nearest.len(), dim));
        // Hops know nothing of lengths, and springs that start too short buckle.
        let hop = job.model.spacing() * if job.model.edges.are_to_scale() { 4.0 } else { 1.0 };
        let work = Blas::new(planner).gemm(hop, &self.matrix(), &axes, 0.0, &product)?;
        let plan = self.job.start_phase().then(move |readback, planner| {
            let pass = if relaxes { Pass::first(&job, job.finest.clone()) } else { Pass::resize(&job) };
            relax::pass(planner, &job, pass, Some(readback.get(&job.finest.positions)?), StartedFrom::PivotMds)
        });
        Ok(plan.step(work).read(&positions))
    }
}

/// The leading eigenvectors of the centred Gram matrix, one after another, scaled so that a hop comes out about 1 long.
fn axes(lower_gram: &[f32], dim: usize, seed: u64) -> Vec<f32> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let entry = |row: usize, column: usize| f64::from(lower_gram[row.max(column) * PIVOTS + row.min(column)]);
    let gram: Vec<Vec<f64>> = (0..PIVOTS).map(|row| (0..PIVOTS).map(|column| entry(row, column)).collect()).collect();
    // Keeping clear of the constant vector is what centres the rows.
    let mut found = vec![vec![(PIVOTS as f64).sqrt().recip(); PIVOTS]];
    let (mut random, mut axes, mut largest) = (Random::new(seed), Vec::new(), 0.0f64);
    for _ in 0..dim {
        let (mut vector, mut value): (Vec<f64>, f64) = ((0..PIVOTS).map(|_| random.unit()).collect(), 0.0);
        for _ in 0..POWER_ROUNDS {
            vector = gram.iter().map(|row| dot(row, &vector)).collect();
            for other in &found {
                let along = dot(other, &vector);
                vector.iter_mut().zip(other).for_each(|(value, other)| *value -= along * other);
            }
            value = dot(&vector, &vector).sqrt();
            vector.iter_mut().for_each(|element| *element /= value.max(f64::MIN_POSITIVE));
        }
        largest = largest.max(value);
        // A path has one axis. The others would be rounding errors, enlarged.
        let scale = if value > 1e-6 * largest { 0.5 / (value * PIVOTS as f64).powf(0.25) } else { 0.0 };
        axes.extend(vector.iter().map(|element| (scale * element) as f32));
        found.push(vector);
    }
    axes
}
