//! Holds the components in place: each loses the share of the force that would move it as a whole, and keeps the rest.

use crate::Result;
use crate::gpu::{Buffer, Recording, kernel};
use crate::graph::{ComponentLabels, order_by_label};
use crate::layout::buffers::LayoutBuffers;
use crate::ops::for_each;

/// The terms that one thread adds. A component with more is summed in rounds, which fixes the order of the sum.
const RUN: u32 = 16;

pub(super) fn hold(buffers: &LayoutBuffers, components: &ComponentLabels) -> Result<Recording> {
    let context = &buffers.context;
    let mut counts = vec![0u32; components.sizes.len()];
    components.labels.iter().for_each(|&label| counts[label as usize] += 1);
    let members = context.upload(&order_by_label(&components.labels, counts.len()))?;

    let mut work = Recording::default();
    let mut terms: Option<Buffer<[f32; 4]>> = None;
    let totals = loop {
        let starts = cut_into_runs(&mut counts);
        let (sums, run_starts) = (context.zeroed(starts.len() - 1)?, context.upload(&starts)?);
        let kernel = buffers.spatial(kernel!("layout/stages/balance/sum_runs")).constant("OF_NODES", terms.is_none());
        work.push(for_each(context, kernel, sums.len(), |binder| {
            let binder = buffers.bind(binder).bind("members", &members).bind_some("terms", terms.as_ref());
            binder.bind("run_starts", &run_starts).bind("sums", &sums).param("count", sums.len() as u32)
        })?);
        if sums.len() == counts.len() {
            break sums;
        }
        terms = Some(sums);
    };
    let labels = context.upload(&components.labels)?;
    work.push(for_each(
        context,
        buffers.spatial(kernel!("layout/stages/balance/subtract")),
        buffers.count,
        |binder| buffers.bind(binder).bind("labels", &labels).bind("totals", &totals),
    )?);
    Ok(work)
}

/// Where each run starts among the terms, and where the last ends. `counts` of terms become counts of runs.
fn cut_into_runs(counts: &mut [u32]) -> Vec<u32> {
    let (mut starts, mut first) = (Vec::new(), 0);
    for count in counts {
        let runs = count.div_ceil(RUN).max(1);
        starts.extend((0..runs).map(|run| first + run * RUN));
        first += std::mem::replace(count, runs);
    }
    starts.push(first);
    starts
}
