//! Copies of sparse rows with the nodes numbered by falling degree.
//!
//! Most arcs of a skewed graph lead to few nodes. Side by side, the values of those nodes stay in the cache.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::rows::{ArcWindow, RowOrder, SparseRows, Tiering};
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::memory::{ITEMS_PER_TASK, tabulate};
use crate::{Error, Result};

/// A slot for each node. Nodes of high degree come first.
#[derive(Clone, Debug)]
pub(crate) struct Numbering {
    count: usize,
    /// The node in each slot and the slot of each node, unless the two are the same.
    maps: Option<(RowOrder, Buffer<u32>)>,
}

impl Numbering {
    /// Numbers the nodes in the [tier order](SparseRows::tier_order) of `rows`.
    pub(crate) fn by_degree(context: &Context, rows: &SparseRows) -> Result<Self> {
        let invert = |order: &RowOrder| {
            let slots = tabulate(order.host.len(), |_| AtomicU32::new(0));
            let nodes = order.host.par_iter().with_min_len(ITEMS_PER_TASK).enumerate();
            nodes.for_each(|(slot, &node)| slots[node as usize].store(slot as u32, Relaxed));
            let slots: Vec<_> = slots.into_iter().map(AtomicU32::into_inner).collect();
            Ok((order.clone(), context.upload(&slots)?))
        };
        Ok(Self { count: rows.row_count(), maps: rows.order().map(invert).transpose()? })
    }

    /// The slot of each node. There is none if every node keeps its number.
    pub(crate) fn slots(&self) -> Option<&Buffer<u32>> {
        self.maps.as_ref().map(|(_, slots)| slots)
    }

    /// A value for each slot, from a function of the node that is in it.
    pub(crate) fn arrange<T: Send>(&self, value_of: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        match &self.maps {
            Some((order, _)) => tabulate(self.count, |slot| value_of(order.host[slot] as usize)),
            None => tabulate(self.count, value_of),
        }
    }
}

impl SparseRows {
    /// A copy with its rows numbered [by degree](Numbering::by_degree) and its columns by `columns`, and the work
    /// that fills it. Where neither changes a number, these same rows are returned with no work. Jobs that ask for
    /// the same copy share its arcs.
    pub(crate) fn renumbered(&self, context: &Context, columns: &Numbering) -> Result<(Self, Recording)> {
        if columns.count != self.row_count() {
            let reason = format!("it numbers {} nodes, and there are {}", columns.count, self.row_count());
            return Err(Error::invalid("columns", reason));
        }
        let mut copy = self.clone();
        if self.order().is_none() && columns.slots().is_none() {
            return Ok((copy, Recording::default()));
        }
        if let Some(order) = self.order() {
            let mut offsets: Vec<u32> = order.host.par_iter().map(|&row| self.degree(row)).chain([0]).collect();
            crate::graph::counts_to_starts(&mut offsets, 0);
            (copy.offsets, copy.tiering) = (context.upload(&offsets)?, Tiering::Sorted);
            (copy.host_offsets, copy.pieces, copy.out_degrees) = (Arc::new(offsets), Arc::default(), None);
        }
        for ArcWindow { neighbors, weights, .. } in &mut copy.windows {
            let column_order = columns.maps.as_ref().map(|(order, _)| order.device.clone());
            let sources: Vec<_> = [neighbors.clone()].into_iter().chain(column_order).collect();
            *neighbors = context.shared("renumbered neighbors", &sources, neighbors.len())?;
            if let Some(weights) = weights {
                *weights = context.shared("renumbered weights", &[weights.cast()], weights.len())?;
            }
        }
        let kernel = (kernel!("ops/sparse/renumber_arcs"))
            .constant("MOVES_ROWS", self.order().is_some())
            .constant("MOVES_COLUMNS", columns.slots().is_some());
        let mut work = Recording::default();
        for source in self.windows() {
            work.append(&copy.dispatch(context, kernel.clone(), |binder, _| {
                Ok((binder.bind_some("source_rows", self.tier_order()))
                    .bind("source_offsets", self.offsets())
                    .bind("source_neighbors", source.neighbors())
                    .bind_some("source_weights", source.weights())
                    .bind_some("slots", columns.slots())
                    .param("source_first", source.first as u32)
                    .param("source_count", source.neighbors.len() as u32))
            })?);
        }
        Ok((copy, work))
    }
}
