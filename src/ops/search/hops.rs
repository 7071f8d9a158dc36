//! Breadth-first search. A level pushes from its frontier, or pulls into all unreached nodes when the frontier has
//! most of the arcs that are left. Only symmetric rows pull: a reverse view would cost more than it saves.

use super::frontier::search;
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::sparse::SparseRows;

/// With fewer arcs to a node, frontiers stay too thin for a pull.
const DEGREE_TO_PULL: usize = 8;

/// The hops from a source to each node and the node before it, with `u32::MAX` for none.
#[derive(Clone)]
pub(crate) struct HopSearch {
    pub hops: Buffer<u32>,
    pub parents: Buffer<u32>,
}

impl HopSearch {
    /// Also gives a step, which is to be repeated until it stops its plan.
    pub(crate) fn record(
        context: &Context,
        rows: &SparseRows,
        symmetric: bool,
        source: u32,
    ) -> Result<(Self, Recording)> {
        let (nodes, arcs) = (rows.row_count(), rows.arc_count());
        let (hops, parents) = (context.zeroed(nodes)?, context.zeroed(nodes)?);
        let pulls = symmetric && arcs >= DEGREE_TO_PULL * nodes;
        let kernel = kernel!("ops/search/hops");
        let step = search(context, rows, pulls.then_some(rows), kernel, |binder| {
            (binder.bind("hops", &hops).bind("parents", &parents))
                .param("source", source)
                .param("pull_from", if pulls { nodes as u32 } else { u32::MAX })
                .param("arc_count", arcs as u32)
        })?;
        Ok((Self { hops, parents }, step))
    }
}
