//! Connected components by Afforest: two arcs of each node unite most of a giant component, whose other arcs are then
//! never read.

use crate::Result;
use crate::gpu::{Buffer, Context, Dispatch, Recording, kernel};
use crate::ops::primitives::{for_each, sequence};
use crate::ops::sparse::{SparseRows, Sweep};

const SAMPLED_ARCS: u32 = 2;

/// The first node of each node's component in symmetric `rows`. With `groups`, only arcs within a group count.
pub(crate) fn connect(
    context: &Context,
    rows: &SparseRows,
    groups: Option<&Buffer<u32>>,
) -> Result<(Buffer<u32>, Recording)> {
    connect_over(context, rows, groups, false)
}

/// The same where only arcs of positive weight count.
pub(crate) fn connect_ties(context: &Context, rows: &SparseRows) -> Result<(Buffer<u32>, Recording)> {
    connect_over(context, rows, None, rows.is_weighted())
}

fn connect_over(
    context: &Context,
    rows: &SparseRows,
    groups: Option<&Buffer<u32>>,
    skips_zeros: bool,
) -> Result<(Buffer<u32>, Recording)> {
    let nodes = rows.row_count();
    let (parents, giant) = (context.zeroed(nodes)?, context.zeroed::<u32>(1)?);
    let link = kernel!("ops/search/link", "lib/union_find")
        .constant("GROUPED", groups.is_some())
        .constant("SKIPS_ZEROS", skips_zeros);
    let flatten = flatten(context, &parents)?;
    let mut work = sequence(context, &parents)?;
    for sample in 0..SAMPLED_ARCS {
        for window in rows.windows() {
            work.push(for_each(context, rows.with_arcs(link.clone()), nodes, |binder| {
                let binder = rows.bind_arcs(binder, window).bind("parents", &parents);
                binder.bind_some("groups", groups).param("sample", sample)
            })?);
        }
        work.push(flatten.clone());
    }
    let guess = context.dispatch(&kernel!("ops/search/guess_giant", "lib/hash")).bind("roots", &parents);
    work.push(guess.bind("giant", &giant).param("count", nodes as u32).groups(1)?);
    let rest = Sweep::new(context, rows)?
        .record(link, |binder| binder.bind("parents", &parents).bind("giant", &giant).bind_some("groups", groups))?;
    work.append(&rest.stage("link the rest"));
    work.push(flatten);
    Ok((parents, work))
}

/// Points every node of a union-find forest at its root.
pub(crate) fn flatten(context: &Context, parents: &Buffer<u32>) -> Result<Dispatch> {
    let kernel = kernel!("ops/search/flatten", "lib/union_find", "lib/loops").writes_control();
    for_each(context, kernel, parents.len(), |binder| binder.bind("parents", parents))
}
