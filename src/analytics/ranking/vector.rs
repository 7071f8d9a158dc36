//! A vector of scores under power iteration: everything around the product.

use bytemuck::{Pod, Zeroable};

use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};
use crate::ops::{Numbering, Reduction, fill, reduce};
use crate::{Error, Result};

/// Six steps back cover a growth that oscillates with a period of 2 or 3.
const HISTORY: usize = 7;
/// Up to this, the squares of the scores fit an `f32`.
const LARGEST_SUM: f32 = 1e18;

/// `IterationStats` of `analytics/ranking/check_residual.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct IterationStats {
    totals: [f32; 6],
    pub residual: f32,
    /// The L1 change of the last steps, the newest first. The start counts as a change from 0.
    changes: [f32; HISTORY],
}

impl IterationStats {
    pub(super) fn has_overflowed(&self) -> bool {
        !(0.0..=LARGEST_SUM).contains(&self.totals[1])
    }

    pub(super) fn require_in_range(&self) -> Result<()> {
        if self.has_overflowed() {
            return Err(Error::Compute("the scores overflow f32; bring the weights nearer to one another".into()));
        }
        Ok(())
    }

    /// The mean ratio of one change to the one before, over the last few of so many `iterations`.
    pub(super) fn rate(&self, iterations: u32) -> f64 {
        let steps = (iterations as usize).clamp(1, HISTORY - 1);
        (f64::from(self.changes[0]) / f64::from(self.changes[steps])).powf(1.0 / steps as f64)
    }
}

/// How the product becomes the next scores.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Update {
    /// It replaces them, and each change is smaller than the last.
    Contract,
    /// It replaces them, and no score ever falls.
    Grow,
    /// It is scaled to sum to 1.
    Rescale,
    /// It is added to the scores, and the sum is scaled to sum to 1.
    AddAndRescale,
}

/// The scale of the published scores.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    SumOfOne,
    UnitLength,
    Times(f32),
}

/// All vectors but `published` are in the slots of `numbering`.
#[derive(Clone)]
pub struct ScoreVector {
    context: Context,
    numbering: Numbering,
    scores: Buffer<f32>,
    /// What the product reads: the scores, or each times its share.
    pub(super) input: Buffer<f32>,
    /// What the product writes.
    pub(super) next: Buffer<f32>,
    /// The sum of the last product, if the scores are rescaled.
    pub(super) next_sum: Buffer<f32>,
    shares: Option<Buffer<f32>>,
    partials: Buffer<[f32; 6]>,
    chunk: usize,
    pub(super) stats: Buffer<IterationStats>,
    pub(super) published: Buffer<f32>,
    pub(super) is_from_later_phase: bool,
}

impl ScoreVector {
    /// `start` gives each node's first score.
    pub(super) fn new(
        context: &Context,
        numbering: &Numbering,
        start: impl Fn(usize) -> f32 + Send + Sync,
    ) -> Result<Self> {
        let start = numbering.arrange(start);
        let (count, scores) = (start.len(), context.zeroed(start.len())?);
        let chunk = count.div_ceil(1024).max(1).next_multiple_of(1024);
        Ok(Self {
            context: context.clone(),
            numbering: numbering.clone(),
            input: scores.clone(),
            scores,
            next: context.upload(&start)?,
            next_sum: context.zeroed(1)?,
            shares: None,
            partials: context.zeroed(count.div_ceil(chunk))?,
            chunk,
            stats: context.zeroed(1)?,
            published: context.zeroed(count)?,
            is_from_later_phase: false,
        })
    }

    /// Has the product read each score times its share. Those with a share of 0 add to [`dangling`](Self::dangling).
    pub(super) fn with_shares(self, shares: &Buffer<f32>) -> Result<Self> {
        Ok(Self { shares: Some(shares.clone()), input: self.context.zeroed(shares.len())?, ..self })
    }

    /// A copy that has published `scores`, which were found in another way.
    pub(super) fn with_result(&self, scores: &[f32], residual: f32) -> Result<Self> {
        let stats = self.context.upload(&[IterationStats { residual, ..IterationStats::zeroed() }])?;
        Ok(Self { published: self.context.upload(scores)?, stats, is_from_later_phase: true, ..self.clone() })
    }

    pub(super) fn dangling(&self) -> Buffer<f32> {
        self.stats.cast()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.scores.is_empty()
    }

    /// Makes the start the scores.
    pub(super) fn begin(&self) -> Result<Recording> {
        self.advance(Update::Contract, 0.0, false)
    }

    /// Starts again, with `score` for every node.
    pub(super) fn begin_with(&self, score: f32) -> Result<Recording> {
        let mut work = fill(&self.context, &self.scores, 0.0)?;
        work.append(&fill(&self.context, &self.next, score)?);
        work.append(&self.begin()?);
        Ok(work)
    }

    /// Takes over the product, and ends the job at a residual under `tolerance`. If it `follows` another vector in
    /// the same step, the larger of their residuals counts.
    pub(super) fn advance(&self, update: Update, tolerance: f32, follows: bool) -> Result<Recording> {
        let context = &self.context;
        let mut work = Recording::default();
        if self.is_empty() {
            return Ok(work);
        }
        let rescaled = matches!(update, Update::Rescale | Update::AddAndRescale);
        if rescaled {
            work.append(&reduce(context, Reduction::Sum, &self.next, &self.next_sum)?);
        }
        let advance = (kernel!("analytics/ranking/update", "analytics/ranking/totals", "lib/workgroup_reduce"))
            .constant("RESCALED", rescaled)
            .constant("GROWS", update == Update::Grow)
            .constant("SHIFTED", update == Update::AddAndRescale)
            .constant("SHARED", self.shares.is_some());
        let advance = (context.dispatch(&advance))
            .bind("next", &self.next)
            .bind("next_sum", &self.next_sum)
            .bind_some("shares", self.shares.as_ref())
            .bind("scores", &self.scores)
            .bind("input", &self.input)
            .bind("partials", &self.partials)
            .param("count", self.scores.len() as u32)
            .param("chunk", self.chunk as u32);
        work.push(advance.groups(self.partials.len())?);
        let check = (kernel!("analytics/ranking/check_residual", "analytics/ranking/totals", "lib/workgroup_reduce")
            .writes_control())
        .constant("CONTRACTS", update == Update::Contract)
        .constant("HISTORY", HISTORY as u32)
        .constant("LARGEST_SUM", LARGEST_SUM);
        let check = (context.dispatch(&check))
            .bind("partials", &self.partials)
            .bind("stats", &self.stats)
            .param("chunks", self.partials.len() as u32)
            .param("tolerance", tolerance)
            .param("follows", follows);
        work.push(check.groups(1)?);
        Ok(work)
    }

    pub(super) fn publish(&self, scale: Scale) -> Result<Dispatch> {
        let [of_sum, of_length, of_one] = match scale {
            Scale::SumOfOne => [1.0, 0.0, 0.0],
            Scale::UnitLength => [0.0, 1.0, 0.0],
            Scale::Times(factor) => [0.0, 0.0, factor.recip()],
        };
        let slots = self.numbering.slots();
        let kernel = kernel!("analytics/ranking/publish", "analytics/ranking/totals");
        (self.context.dispatch(&kernel.constant("RENUMBERED", slots.is_some())))
            .bind("stats", &self.stats)
            .bind_some("slots", slots)
            .bind("scores", &self.scores)
            .bind("published", &self.published)
            .param("count", self.scores.len() as u32)
            .param("of_sum", of_sum)
            .param("of_length", of_length)
            .param("of_one", of_one)
            .even_when_done()
            .threads(self.scores.len())
    }
}
