//! GPU time per compute pass, where the device has timestamps.

use std::time::Duration;

use super::{Buffer, Context, Downloaded};
use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct Stopwatch {
    queries: wgpu::QuerySet,
    ticks: Buffer<u64>,
    seconds_per_tick: f64,
}

impl Stopwatch {
    /// A stopwatch for up to `laps` passes in a batch, or none on a device without timestamps.
    pub(crate) fn new(context: &Context, laps: u32) -> Result<Option<Self>> {
        let gpu = context.gpu();
        if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * laps };
        Ok(Some(Self {
            queries: gpu.guard(|| Ok(gpu.device().create_query_set(&descriptor)))?,
            ticks: context.zeroed(2 * laps as usize)?,
            seconds_per_tick: f64::from(gpu.queue().get_timestamp_period()) * 1e-9,
        }))
    }

    pub(crate) fn laps(&self) -> usize {
        self.ticks.len() / 2
    }

    /// What a pass writes that `begins` a lap, `ends` it, or both.
    pub(crate) fn lap(&self, lap: usize, begins: bool, ends: bool) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        (begins || ends).then(|| wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: begins.then_some(2 * lap as u32),
            end_of_pass_write_index: ends.then_some(2 * lap as u32 + 1),
        })
    }

    pub(crate) fn resolve(&self, encoder: &mut wgpu::CommandEncoder, laps: usize) {
        encoder.resolve_query_set(&self.queries, 0..2 * laps as u32, self.ticks.raw(), 0);
    }

    /// The buffer to download after [`Stopwatch::resolve`].
    pub(crate) fn buffer(&self) -> Buffer<u32> {
        self.ticks.cast()
    }

    /// Each lap runs from the end of the one before, so the time between passes is counted too.
    pub(crate) fn times(&self, downloaded: &Downloaded, laps: usize) -> Result<Vec<Duration>> {
        let ticks = downloaded.get(&self.ticks)?;
        let lap = |lap: usize| ticks[2 * lap + 1].saturating_sub(ticks[(2 * lap).saturating_sub(1)]);
        Ok((0..laps).map(|index| Duration::from_secs_f64(lap(index) as f64 * self.seconds_per_tick)).collect())
    }
}
