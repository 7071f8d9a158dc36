//! K2: a gather over each node's row, in a copy of the graph that is kept in slot order.

use rayon::prelude::*;

use crate::Result;
use crate::gpu::{Binder, Buffer, Kernel, Recording, kernel, shader};
use crate::layout::level::Level;
use crate::layout::models::model::{Hubs, Model, Pull};
use crate::layout::nodes::Nodes;
use crate::ops::{ArcWindow, Reduction, exclusive_scan, reduce};

/// The rows of one workgroup in each degree tier, as `layout/lib/rows.wgsl` shares them out.
const ROWS_PER_GROUP: [usize; 4] = [1, 8, 32, 256];

/// Rows are padded to whole fours, which a thread loads at once.
pub(crate) struct Arcs<'a> {
    nodes: &'a Nodes,
    model: &'a Model,
    level: &'a Level,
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
    pub(crate) fn new(nodes: &'a Nodes, model: &'a Model, level: &'a Level) -> Result<Self> {
        let context = &nodes.context;
        let padded =
            level.rows.host_offsets().par_windows(2).map(|row| ((row[1] - row[0]) as usize).next_multiple_of(4));
        let weighted = level.rows.is_weighted() || model.hubs == Hubs::BySourceMass;
        let windows = ArcWindow::ranges(context.gpu(), padded.sum()).map(|arcs| {
            let strengths = weighted.then(|| context.zeroed(arcs.len() / 4)).transpose()?;
            Ok(Window { first_four: arcs.start / 4, arcs: context.zeroed(arcs.len() / 4)?, strengths })
        });
        Ok(Self {
            nodes,
            model,
            level,
            row_start: context.zeroed(nodes.count + 1)?,
            windows: windows.collect::<Result<_>>()?,
        })
    }

    /// Makes the copy, once slots are assigned and `row_start` holds the rows' lengths.
    pub(crate) fn copy(&self) -> Result<Recording> {
        let context = &self.nodes.context;
        let mut recording = exclusive_scan(context, &self.row_start)?;
        recording.append(&self.over_view(kernel!("layout/copy_arcs"), |binder| binder)?);
        if self.is_weighted() {
            let dissuade = self.model.hubs == Hubs::BySourceMass;
            let total_mass = context.zeroed(1)?;
            if dissuade {
                recording.append(&reduce(context, Reduction::Sum, &self.nodes.mass.by_node, &total_mass)?);
            }
            let kernel = (kernel!("layout/weigh_arcs"))
                .constant("COUNTED", self.level.finer.is_some())
                .constant("WEIGHTED", self.level.rows.is_weighted())
                .constant("DISSUADE_HUBS", dissuade);
            recording.append(&self.over_view(kernel, |binder| {
                (binder.param("quantum", self.model.quantum()).bind("total_mass", &total_mass))
                    .bind_some("out_degrees", self.level.out_degrees.as_ref())
            })?);
        }
        Ok(recording)
    }

    pub(crate) fn attract(&self, pull: Pull) -> Result<Recording> {
        let Model { pull_strength, hubs, gravity, .. } = *self.model;
        let (law, pull_length) = match pull {
            Pull::Linear => (0u32, 0.0),
            Pull::Logarithmic => (1, 0.0),
            Pull::Quadratic => (2, 0.0),
            Pull::Steep { length } => (3, length),
            Pull::Spring { rest_length } => (4, rest_length),
        };
        let kernel = self
            .nodes
            .sized(kernel!("layout/attract"))
            .constant("PULL", law)
            .constant("RELAXING", self.nodes.stiffness.is_some());
        self.over_rows(kernel.constant("WEIGHTED", self.is_weighted()), |binder| {
            (binder.param("pull_strength", pull_strength))
                .param("pull_length", pull_length)
                .param("steepness", pull.exponent())
                .param("spacing", self.model.spacing())
                .param("divide_by_mass", hubs == Hubs::ByOwnMass)
                .param("gravity", gravity.strength)
                .param("strong_gravity", gravity.strong)
                .param("about_centroid", gravity.about_centroid)
        })
    }

    fn is_weighted(&self) -> bool {
        self.windows[0].strengths.is_some()
    }

    /// As [`over_rows`](Self::over_rows), once for each window of the graph's own arcs.
    fn over_view(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let kernel = kernel.with(shader!("layout/lib/source"));
        let mut recording = Recording::default();
        for source in self.level.rows.windows() {
            recording.append(&self.over_rows(kernel.clone(), |binder| {
                (bind(binder).bind("offsets", self.level.rows.offsets()))
                    .bind("neighbors", source.neighbors())
                    .bind_some("weights", source.weights())
                    .param("source_first", source.arcs().start as u32)
                    .param("source_count", source.arcs().len() as u32)
            })?);
        }
        Ok(recording)
    }

    /// One dispatch for each window of the copy.
    fn over_rows(&self, kernel: Kernel, bind: impl Fn(Binder<'a>) -> Binder<'a>) -> Result<Recording> {
        let [_, huge_end, large_end, medium_end, _] = self.level.tier_bounds();
        let groups = self.level.tier_sizes().iter().zip(ROWS_PER_GROUP).map(|(size, rows)| size.div_ceil(rows)).sum();
        let kernel = (kernel.with(shader!("layout/lib/rows")))
            .constant("TIERED", medium_end > 0)
            .constant("WINDOWED", self.windows.len() > 1);
        let dispatch = |window: &Window| {
            let binder = (self.nodes.dispatch(&kernel))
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
