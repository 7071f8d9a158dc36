//! GPU time per compute pass, where the device has timestamps.

use std::sync::Arc;
use std::time::Duration;

use super::queries::QueryRing;
use super::{Buffer, Context, Downloaded, IN_BROWSER};
use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    queries: Arc<QueryRing>,
    ticks: Buffer<u64>,
    seconds_per_tick: f64,
}

/// The queries of one batch.
pub(crate) struct LapQueries<'a> {
    stopwatch: &'a Stopwatch,
    first: u32,
    count: u32,
}

impl Stopwatch {
    pub(crate) const MOST_LAPS: u32 = QueryRing::SIZE / 2;

    /// A stopwatch for up to `laps` passes in a batch, or none on a device without timestamps.
    pub(crate) fn new(context: &Context, laps: u32) -> Result<Option<Self>> {
        let gpu = context.gpu();
        if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        Ok(Some(Self {
            queries: gpu.queries()?,
            ticks: context.zeroed(2 * laps as usize)?,
            seconds_per_tick: f64::from(gpu.queue().get_timestamp_period()) * 1e-9,
        }))
    }

    pub(crate) fn laps(&self) -> usize {
        self.ticks.len() / 2
    }

    /// Begins to time a batch of `laps`.
    pub(crate) fn start(&self, laps: usize) -> LapQueries<'_> {
        let count = 2 * laps as u32;
        LapQueries { stopwatch: self, first: self.queries.take(count), count }
    }

    /// The buffer to download after [`LapQueries::resolve`].
    pub(crate) fn buffer(&self) -> Buffer<u32> {
        self.ticks.cast()
    }

    /// Each lap runs from the end of the one before, so the time between passes is counted too. There are none if the
    /// timestamps cannot be right, as happens on Metal.
    pub(crate) fn times(&self, downloaded: &Downloaded, laps: usize) -> Result<Option<Vec<Duration>>> {
        if laps == 0 {
            return Ok(Some(Vec::new()));
        }
        let ticks = downloaded.get(&self.ticks)?;
        let marks: Vec<_> = [0].into_iter().chain((1..2 * laps).step_by(2)).map(|index| ticks[index]).collect();
        let seconds = |from: u64, to: u64| to.wrapping_sub(from) as f64 * self.seconds_per_tick;
        let total = seconds(marks[0], marks[laps]);
        // A browser rounds its timestamps, so that brief work takes no time there.
        let has_run = marks[0] > 0 && marks.is_sorted() && (total > 0.0 || IN_BROWSER);
        let is_sound = has_run && total <= 2.0 * downloaded.waited().as_secs_f64() + 1e-3;
        Ok(is_sound.then(|| marks.windows(2).map(|lap| Duration::from_secs_f64(seconds(lap[0], lap[1]))).collect()))
    }
}

impl LapQueries<'_> {
    /// What a pass writes that `begins` a lap, `ends` it, or both.
    pub(crate) fn lap(&self, lap: usize, begins: bool, ends: bool) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let index = self.first + 2 * lap as u32;
        (begins || ends).then(|| wgpu::ComputePassTimestampWrites {
            query_set: &self.stopwatch.queries.set,
            beginning_of_pass_write_index: begins.then_some(index),
            end_of_pass_write_index: ends.then_some(index + 1),
        })
    }

    pub(crate) fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        let Self { stopwatch: Stopwatch { queries, ticks, .. }, first, count } = *self;
        encoder.resolve_query_set(&queries.set, first..first + count, ticks.raw(), 0);
    }
}
