//! The cells that some rows have in one column, as text.

use rayon::prelude::*;

use crate::graph::{TextList, parse_number};
use crate::memory::{concat_with, task_ranges};

/// Cells come in any order, and a later one replaces an earlier one of its row.
#[derive(Default)]
pub(super) struct SparseCells {
    rows: Vec<u32>,
    pub(super) texts: TextList,
    /// The first cell that cannot be a weight or a coordinate, and where it is in the file.
    pub(super) not_number: Option<(usize, String)>,
}

impl SparseCells {
    /// What a cell takes besides its text.
    pub(super) const OVERHEAD: usize = 12;

    /// Adds a cell that is at `offset` in the file.
    pub(super) fn push(&mut self, row: u32, cell: &str, offset: usize) {
        if self.not_number.is_none() && !cell.is_empty() && parse_single(cell.trim_ascii()).is_none() {
            self.not_number = Some((offset, cell.to_owned()));
        }
        self.rows.push(row);
        self.texts.push(cell);
    }

    /// Each of the `parts` comes with the row that it calls 0.
    pub(super) fn concat(mut parts: Vec<(u32, Self)>) -> Self {
        let not_number = parts.iter_mut().filter_map(|(_, part)| part.not_number.take()).min();
        let rows = concat_with(&parts, |(_, part)| &part.rows, |part, row| parts[part].0 + row);
        Self { rows, texts: TextList::concat(parts.into_iter().map(|(_, part)| part.texts).collect()), not_number }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.texts.text_len() + Self::OVERHEAD * self.rows.len()
    }

    /// Whether the texts are the cells of `0..rows`, in order.
    pub(super) fn is_dense(&self, rows: usize) -> bool {
        self.rows.len() == rows && task_ranges(rows).all(|mut range| range.all(|row| self.rows[row] as usize == row))
    }

    /// The function from each of `0..rows` to its cell.
    pub(super) fn lookup<'a>(&'a self, rows: usize, default: &'a str) -> impl Fn(usize) -> &'a str + Send + Sync {
        let latest = (!self.is_dense(rows)).then(|| {
            let mut latest = vec![usize::MAX; rows];
            self.rows.iter().enumerate().for_each(|(cell, &row)| latest[row as usize] = cell);
            latest
        });
        move |row| match latest.as_ref().map_or(row, |latest| latest[row]) {
            usize::MAX => default,
            cell => self.texts.get(cell),
        }
    }
}

/// A number that is finite at single precision too.
pub(super) fn parse_single(text: &str) -> Option<f64> {
    parse_number(text).filter(|&value| (value as f32).is_finite())
}

/// The cells that one thread has read of consecutive rows, by column.
#[derive(Default)]
pub(super) struct PartCells(Vec<SparseCells>);

impl PartCells {
    /// `column` is its place among those that are read, and `row` counts from the part's first.
    pub(super) fn push(&mut self, column: usize, row: u32, cell: &str, offset: usize) {
        if column >= self.0.len() {
            self.0.resize_with(column + 1, SparseCells::default);
        }
        self.0[column].push(row, cell, offset);
    }

    /// Adds each column's cells to its list of parts.
    pub(super) fn add_to(self, columns: &mut [Vec<(u32, SparseCells)>], first_row: u32) {
        let filled = columns.iter_mut().zip(self.0).filter(|(_, cells)| !cells.is_empty());
        filled.for_each(|(parts, cells)| parts.push((first_row, cells)));
    }
}
