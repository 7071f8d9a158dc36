//! A correction to a linear system, in `f32` on the device: by conjugate gradients if the matrix is symmetric, and
//! else by BiCGStab.

use std::sync::Arc;

use super::matrix::{Matrix, peak};
use super::multigrid::{CYCLE_PRODUCTS, Multigrid};
use super::system::System;
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::ops::{Numbering, fill, for_each};
use crate::schedule::Readback;

/// BiCGStab is preconditioned with this many terms of the series `I + M + M² + …`, without which it loses its way in
/// `f32`. A prime shares no factor with the period of a graph's cycles.
const TERMS: u32 = 17;
/// A correction that takes more products than this pays for building a multigrid.
const LONG: u32 = 1000;
/// A solve in `f32` is not worth taking further than this.
const BEST_REDUCTION: f64 = 1e-3;

/// `State` of `analytics/ranking/solver/state.wgsl`, with a smallest residual of 1.
const START: [f32; 8] = [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];
/// `Sums` of the same file.
type Sums = [f32; 8];

/// The coefficients of `analytics/ranking/solver/coefficients.wgsl`.
#[derive(Clone, Copy)]
enum Coefficient {
    Alpha,
    Omega,
    Beta,
}

/// The vectors of the solver, which serve one correction after another.
#[derive(Clone)]
pub(in crate::analytics::ranking) struct Krylov {
    matrix: Matrix,
    /// The node in each slot.
    nodes: Arc<Vec<u32>>,
    solution: Buffer<f32>,
    best: Buffer<f32>,
    search: Buffer<f32>,
    image: Buffer<f32>,
    scratch: Buffer<f32>,
    /// Only for BiCGStab: a preconditioned vector, and the image of its second descent.
    more: Option<[Buffer<f32>; 2]>,
    /// It takes the place of the series. The number is how far its shift is above the sum of any column.
    multigrid: Option<(Arc<Multigrid>, f64)>,
    partials: Buffer<Sums>,
    chunk: usize,
}

/// The work that finds one correction.
pub(in crate::analytics::ranking) struct Correction {
    pub setup: Recording,
    pub step: Recording,
    pub found: Buffer<f32>,
    /// What brings `found` to the scale of the system.
    pub scale: f64,
}

impl Krylov {
    pub(in crate::analytics::ranking) fn new(
        context: &Context,
        matrix: &Matrix,
        numbering: &Numbering,
    ) -> Result<Self> {
        let nodes = Arc::new(numbering.arrange(|node| node as u32));
        let (vector, chunk) = (|| context.zeroed(nodes.len()), nodes.len().div_ceil(1024).next_multiple_of(1024));
        Ok(Self {
            matrix: matrix.clone(),
            solution: vector()?,
            best: vector()?,
            search: vector()?,
            image: vector()?,
            scratch: context.zeroed(matrix.scratch_len())?,
            more: if matrix.is_symmetric() { None } else { Some([vector()?, vector()?]) },
            multigrid: None,
            partials: context.zeroed(nodes.len().div_ceil(chunk))?,
            chunk,
            nodes,
        })
    }

    /// The products with the matrix in one step.
    pub(in crate::analytics::ranking) fn products(&self) -> u32 {
        match (&self.more, &self.multigrid) {
            (None, _) => 1,
            (Some(_), None) => 2 * TERMS,
            (Some(_), Some(_)) => 2 * (CYCLE_PRODUCTS + 1),
        }
    }

    /// The solver for `system`, when the last correction took so many `products`.
    pub(in crate::analytics::ranking) fn adapted(
        &self,
        context: &Context,
        system: &System,
        products: u32,
    ) -> Result<Self> {
        let is_hard = products > LONG || self.multigrid.is_some();
        let directed = is_hard.then(|| self.matrix.as_directed()).flatten();
        let Some((graph, most_out)) = directed.filter(|&(_, most_out)| most_out < system.shift) else {
            return Ok(Self { multigrid: None, ..self.clone() });
        };
        let margin = system.shift - most_out;
        if self.multigrid.as_ref().is_some_and(|(_, built_for)| (0.7..1.4).contains(&(margin / built_for))) {
            return Ok(self.clone());
        }
        let multigrid = Multigrid::new(context, graph, system.shift, &system.shape, &self.nodes)?;
        Ok(Self { multigrid: Some((Arc::new(multigrid), margin)), ..self.clone() })
    }

    /// Another `seed` takes BiCGStab along another path.
    pub(in crate::analytics::ranking) fn correct(
        &self,
        context: &Context,
        system: &System,
        seed: u32,
    ) -> Result<Correction> {
        let largest = peak(&system.residual);
        let residual: Vec<_> =
            self.nodes.iter().map(|&node| (system.residual[node as usize] / largest) as f32).collect();
        let (alpha, scale) = self.matrix.nearest_scale(system.shift.recip());
        let pass = Pass {
            krylov: self,
            context,
            residual: context.upload(&residual)?,
            state: context.upload(&START)?,
            alpha,
            excess: (system.shift * scale - 1.0) as f32,
            reduction: (0.5 / system.excess).clamp(BEST_REDUCTION, 0.1) as f32,
            seed,
        };
        let mut setup = Recording::default();
        for vector in [&self.solution, &self.best, &self.search, &self.image] {
            setup.append(&fill(context, vector, 0.0)?);
        }
        // A descent of no length measures the residual, which then becomes the first direction.
        setup.append(&pass.descend(&self.search, &self.image)?);
        setup.append(&pass.next_direction()?);
        Ok(Correction { setup, step: pass.step()?, found: self.best.clone(), scale: largest * scale })
    }

    /// The correction, in node order.
    pub(in crate::analytics::ranking) fn read(&self, readback: &Readback, scale: f64) -> Result<Vec<f64>> {
        let mut correction = vec![0.0; self.nodes.len()];
        for (&node, value) in self.nodes.iter().zip(readback.get(&self.best)?) {
            correction[node as usize] = scale * f64::from(value);
        }
        Ok(correction)
    }
}

/// Solves `((1 + excess) I - alpha M) solution = residual`.
struct Pass<'a> {
    krylov: &'a Krylov,
    context: &'a Context,
    residual: Buffer<f32>,
    state: Buffer<f32>,
    alpha: f32,
    excess: f32,
    reduction: f32,
    seed: u32,
}

impl Pass<'_> {
    fn step(&self) -> Result<Recording> {
        let Krylov { search, image, more, .. } = self.krylov;
        let parts = match more {
            None => vec![self.advance(search, image, Coefficient::Alpha)?, self.next_direction()?],
            Some([direction, second_image]) => vec![
                self.precondition(search, direction, second_image)?,
                self.advance(direction, image, Coefficient::Alpha)?,
                self.precondition(&self.residual, direction, second_image)?,
                self.advance(direction, second_image, Coefficient::Omega)?,
                self.next_direction()?,
            ],
        };
        let mut step = Recording::default();
        parts.iter().for_each(|part| step.append(part));
        Ok(step)
    }

    /// Leaves a rough solution for `vector` in `sum`.
    fn precondition(&self, vector: &Buffer<f32>, sum: &Buffer<f32>, spare: &Buffer<f32>) -> Result<Recording> {
        let Krylov { matrix, scratch, .. } = self.krylov;
        let term = |from: &Buffer<f32>, to: &Buffer<f32>| {
            matrix.record(self.context, self.alpha, [from, scratch, to], Some(vector))
        };
        if let Some((multigrid, _)) = &self.krylov.multigrid {
            return multigrid.cycle(self.context, [vector, spare, sum], &term);
        }
        // This is Horner's rule, and an even number of products ends in `sum`.
        let (mut work, products) = (term(vector, spare)?, [term(spare, sum)?, term(sum, spare)?]);
        products.iter().cycle().take(TERMS as usize - 2).for_each(|product| work.append(product));
        Ok(work)
    }

    /// Goes along `direction` as far as `coefficient` says.
    fn advance(&self, direction: &Buffer<f32>, image: &Buffer<f32>, coefficient: Coefficient) -> Result<Recording> {
        let Krylov { matrix, scratch, partials, .. } = self.krylov;
        let mut work = matrix.record(self.context, self.alpha, [direction, scratch, image], None)?;
        let apply =
            self.summing(kernel!("analytics/ranking/solver/apply")).bind("direction", direction).bind("image", image);
        work.push(apply.param("excess", self.excess).param("zero", 0u32).groups(partials.len())?);
        work.append(&self.compute_coefficient(coefficient)?);
        work.append(&self.descend(direction, image)?);
        Ok(work)
    }

    fn descend(&self, direction: &Buffer<f32>, image: &Buffer<f32>) -> Result<Recording> {
        let descend = self.summing(kernel!("analytics/ranking/solver/descend")).bind("direction", direction);
        Ok(descend
            .bind("image", image)
            .bind("solution", &self.krylov.solution)
            .groups(self.krylov.partials.len())?
            .into())
    }

    fn next_direction(&self) -> Result<Recording> {
        let Krylov { solution, best, search, image, .. } = self.krylov;
        let mut work = self.compute_coefficient(Coefficient::Beta)?;
        let kernel = kernel!("analytics/ranking/solver/next_direction", "analytics/ranking/solver/state", "lib/hash");
        work.push(for_each(self.context, kernel, search.len(), |binder| {
            (binder.bind("state", &self.state).bind("residual", &self.residual).bind("image", image))
                .bind("solution", solution)
                .bind("search", search)
                .bind("best", best)
        })?);
        Ok(work)
    }

    fn compute_coefficient(&self, coefficient: Coefficient) -> Result<Recording> {
        // Without rounding, either method would end within a step for each node.
        let most_without_gain = (10 * self.krylov.nodes.len()).min(20_000 / self.krylov.products() as usize);
        let binder = (self.summing(kernel!("analytics/ranking/solver/coefficients").writes_control()))
            .param("chunks", self.krylov.partials.len() as u32)
            .param("coefficient", coefficient as u32)
            .param("most_without_gain", most_without_gain as u32)
            .param("reduction", self.reduction);
        Ok(binder.groups(1)?.into())
    }

    fn summing(&self, kernel: Kernel) -> Binder<'_> {
        let kernel = kernel.with(shader!("analytics/ranking/solver/state")).with(shader!("lib/hash"));
        (self.context.dispatch(&kernel.with(shader!("lib/workgroup_reduce"))))
            .bind("state", &self.state)
            .bind("residual", &self.residual)
            .bind("partials", &self.krylov.partials)
            .param("count", self.krylov.nodes.len() as u32)
            .param("chunk", self.krylov.chunk as u32)
            .param("symmetric", self.krylov.more.is_none())
            .param("seed", self.seed)
    }
}
