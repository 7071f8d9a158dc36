//! A copy of the level's arcs in slot order, for K2 to gather over.

use rayon::prelude::*;

use super::inputs::StageInputs;
use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::ops::{ArcWindow, Reduction, exclusive_scan, reduce};

/// The rows of one workgroup in each degree tier, as `layout/stages/arcs/rows.wgsl` shares them out.
const ROWS_PER_GROUP: [usize; 4] = [1, 8, 32, 256];

/// Rows are padded to whole fours, which a thread loads at once.
pub(in crate::layout) struct Arcs<'a> {
    pub inputs: StageInputs<'a>,
    pub row_start: Buffer<u32>,
    windows: Vec<Window>,
}

/// As much of the copy as fits one binding. Only the device knows which rows that is, so each window visits them all.
struct Window {
    first_four: usize,
    arcs: Buffer<[u32; 4]>,
    strengths: Option<Buffer<[f32; 4]>>,
}

impl<'a> Arcs<'a> {
    pub(crate) fn new(inputs: StageInputs<'a>) -> Result<Self> {
        let StageInputs { buffers, model, level } = inputs;
        let context = &buffers.context;
        let padded =
            level.rows.host_offsets().par_windows(2).map(|row| ((row[1] - row[0]) as usize).next_multiple_of(4));
        let weighted = level.rows.is_weighted() || model.laws.hub_damping.weighs_arcs();
        let windows = ArcWindow::ranges(context.gpu(), padded.sum()).map(|arcs| {
            let strengths = weighted.then(|| context.zeroed(arcs.len() / 4)).transpose()?;
            Ok(Window { first_four: arcs.start / 4, arcs: context.zeroed(arcs.len() / 4)?, strengths })
        });
        Ok(Self { inputs, row_start: context.zeroed(buffers.count + 1)?, windows: windows.collect::<Result<_>>()? })
    }

    /// Makes the copy, once slots are assigned and `row_start` holds the rows' lengths.
    pub(super) fn copy(&self) -> Result<Recording> {
        let StageInputs { buffers, model, level } = self.inputs;
        let context = &buffers.context;
        let mut recording = exclusive_scan(context, &self.row_start)?;
        recording.append(&self.over_view(kernel!("layout/stages/arcs/copy"), |binder| binder)?);
        if self.are_weighted() {
            let dissuade = model.laws.hub_damping.weighs_arcs();
            let total_mass = context.zeroed(1)?;
            if dissuade {
                recording.append(&reduce(context, Reduction::Sum, &buffers.mass_by_node, &total_mass)?);
            }
            let kernel = (kernel!("layout/stages/arcs/weigh"))
                .constant("COUNTED", level.finer.is_some())
                .constant("WEIGHTED", level.rows.is_weighted())
                .constant("DISSUADE_HUBS", dissuade);
            recording.append(&self.over_view(kernel, |binder| {
                (binder.param("quantum", model.quantum()).bind("total_mass", &total_mass))
                    .bind_some("out_degrees", level.out_degrees.as_ref())
            })?);
        }
        Ok(recording)
    }

    pub(super) fn are_weighted(&self) -> bool {
        self.windows[0].strengths.is_some()
    }

    /// As [`over_rows`](Self::over_rows), once for each window of the graph's own arcs.
    fn over_view(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let (kernel, level) = (kernel.with(shader!("layout/stages/arcs/source")), self.inputs.level);
        let mut recording = Recording::default();
        for source in level.rows.windows() {
            recording.append(&self.over_rows(kernel.clone(), |binder| {
                (bind(binder).bind("offsets", level.rows.offsets()))
                    .bind("neighbors", source.neighbors())
                    .bind_some("weights", source.weights())
                    .param("source_first", source.arcs().start as u32)
                    .param("source_count", source.arcs().len() as u32)
            })?);
        }
        Ok(recording)
    }

    /// One dispatch for each window of the copy.
    pub(super) fn over_rows(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let (level, gpu) = (self.inputs.level, self.inputs.buffers.context.gpu());
        let [_, huge_end, large_end, medium_end, _] = level.tier_bounds(gpu);
        let groups = level.tier_sizes(gpu).iter().zip(ROWS_PER_GROUP).map(|(size, rows)| size.div_ceil(rows)).sum();
        let kernel = (kernel.with(shader!("layout/stages/arcs/rows")))
            .constant("TIERED", medium_end > 0)
            .constant("WINDOWED", self.windows.len() > 1);
        let dispatch = |window: &Window| {
            let binder = (self.inputs.dispatch(&kernel))
                .bind("row_start", &self.row_start)
                .bind("arcs", &window.arcs)
                .bind_some("strengths", window.strengths.as_ref())
                .param("huge_end", huge_end)
                .param("large_end", large_end)
                .param("medium_end", medium_end)
                .param("first_four", window.first_four as u32)
                .param("end_four", (window.first_four + window.arcs.len()) as u32);
            bind(binder).groups(groups)
        };
        self.windows.iter().map(dispatch).collect()
    }
}
