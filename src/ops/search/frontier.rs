//! Searches that run on the device from start to end, as waves over a queue of nodes.
//!
//! A wave selects nodes, advances from the queued ones, or pulls towards all others, and pushes the next queue. One
//! thread then picks the next wave, so the host never waits for a count.

use crate::Result;
use crate::gpu::{Binder, Context, Kernel, Recording, shader};
use crate::ops::sparse::{PIECE, SHORT, SparseRows, Sweep};

/// Enough that the end of a step costs little, and few enough that a short search wastes little.
pub(crate) const WAVES_PER_STEP: usize = 8;
/// More would mostly run after a search's end. These are about a millisecond of dispatches that find nothing to do.
pub(crate) const STEPS_PER_BATCH: u32 = 16;
/// The nodes and arcs for which another workgroup pays. Even an idle one slows each wave of a long search.
const ITEMS_PER_GROUP: usize = 16_384;
/// About as many as a large GPU runs at once.
const MOST_GROUPS: usize = 1024;
/// A software driver runs each idle workgroup at length, and only so many rounds of a loop.
const ITEMS_PER_SOFTWARE_GROUP: usize = 1 << 18;
/// `Wave` of `ops/search/frontier.wgsl`, and the counters of its `Queues`.
const WAVE_WORDS: usize = 9;
const COUNTERS: usize = 4;

/// One step of the search that `kernel` describes. It stops the plan when the search is over.
///
/// The kernel declares `consider(node)`, `visit(node, arcs)`, `wanted(node)` and `next_wave(ended, found)`, and calls
/// `push(node)` and `note(key)`: see `ops/search/frontier.wgsl`. The first wave selects. A wave may pull only if
/// `reverse` is given, and the constant `PULLS` is then set.
pub(crate) fn search<'a>(
    context: &'a Context,
    rows: &'a SparseRows,
    reverse: Option<&'a SparseRows>,
    kernel: Kernel,
    bind: impl Fn(Binder<'a>) -> Binder<'a>,
) -> Result<Recording> {
    heavy_search(context, rows, reverse, kernel, 1, bind)
}

/// As [`search`], for a kernel that does `weight` times the usual work in a wave, and so gains from more workgroups.
pub(crate) fn heavy_search<'a>(
    context: &'a Context,
    rows: &'a SparseRows,
    reverse: Option<&'a SparseRows>,
    kernel: Kernel,
    weight: usize,
    bind: impl Fn(Binder<'a>) -> Binder<'a>,
) -> Result<Recording> {
    let (nodes, arcs) = (rows.row_count(), rows.arc_count());
    let queue_words = nodes + 2 * (arcs / PIECE as usize + nodes.min(arcs / SHORT as usize));
    let queues = context.zeroed::<u32>(COUNTERS + 2 * queue_words)?;
    let wave = context.zeroed::<u32>(WAVE_WORDS)?;
    let groups = (weight * (nodes + arcs)).div_ceil(ITEMS_PER_GROUP).clamp(1, most_groups(context, nodes + arcs));
    let kernel = rows.with_arcs(kernel).with(shader!("ops/search/frontier"));
    let binder = |entry: &'static str, pulls: bool| {
        bind(context.dispatch(&kernel.clone().with(entry).constant("PULLS", pulls)))
            .bind("wave", &wave)
            .bind("upcoming", &wave)
            .bind("queues", &queues)
            .bind("queued_offsets", rows.offsets())
            .param("node_count", nodes as u32)
            .param("queue_words", queue_words as u32)
    };

    let advance = |window| rows.bind_arcs(binder(shader!("ops/search/advance"), false), window).groups(groups);
    let mut one_wave = rows.windows().iter().map(advance).collect::<Result<Recording>>()?.stage("advance");
    if let Some(reverse) = reverse {
        let sweep = Sweep::new(context, reverse)?;
        let pull = |window| sweep.bind(binder(shader!("ops/search/advance"), true), window).groups(groups);
        one_wave.append(&reverse.windows().iter().map(pull).collect::<Result<Recording>>()?.stage("pull"));
    }
    one_wave.append(&Recording::from(binder(shader!("ops/search/next_wave"), false).groups(1)?).stage("next wave"));
    let mut step = Recording::default();
    (0..WAVES_PER_STEP).for_each(|_| step.append(&one_wave));
    Ok(step)
}

fn most_groups(context: &Context, items: usize) -> usize {
    match context.gpu().is_software() {
        true => rayon::current_num_threads().max(items / ITEMS_PER_SOFTWARE_GROUP).min(MOST_GROUPS),
        false => MOST_GROUPS,
    }
}
