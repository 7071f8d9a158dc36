//! An `.npz` as an adjacency matrix.

use rayon::prelude::*;

use super::Npz;
use super::sparse::{Entry, Sparse};
use crate::Result;
use crate::graph::{Ids, Symmetry};
use crate::io::formats::npy;
use crate::io::npy_array::Array;
use crate::io::source::TypedSource;
use crate::io::{GraphBuilder, counted};
use crate::message::{message, option};

pub(in crate::io) fn read(builder: &mut GraphBuilder<TypedSource>, npz: &Npz) -> Result<()> {
    if !npz.is_sparse() {
        let matrix = Array::read(npz.matrix(&[], &mut builder.notes.messages)?)?;
        return npy::read(builder, &matrix);
    }
    let Sparse { shape: [rows, columns], mut entries, is_single, zeros } = npz.sparse()?;
    let first_column = if rows == columns { 0 } else { rows };
    builder.numbered = Some((Ids::Counted { first: 0 }, first_column + columns));
    let is_undirected =
        rows == columns && builder.options.directed != Some(true) && is_symmetric(&entries, rows, is_single);
    builder.directed = Some(!is_undirected);
    if is_undirected {
        entries.retain(|&([row, column], _)| row <= column);
        if builder.options.directed.is_none() {
            let advice = option("directed").is(true);
            builder.note(message!("the matrix is symmetric, so the graph is undirected; {} keeps both ways", advice));
        }
    } else if rows != columns {
        builder.note(format!("the matrix is not square, so the graph is bipartite: column j is node {rows} + j"));
    }
    if zeros > 0 {
        builder.note(format!("{} of the matrix made no edge", counted(zeros, "stored zero")));
    }
    let edge = |&([row, column], weight): &Entry| ([row, column.wrapping_add(first_column as u32)], weight);
    (builder.edges, builder.weights) = entries.par_iter().map(edge).unzip();
    builder.drop_unit_weights();
    Ok(())
}

fn is_symmetric(entries: &[Entry], rows: usize, is_single: bool) -> bool {
    let start = |row: usize| entries.partition_point(|entry| (entry.0[0] as usize) < row);
    let starts: Vec<usize> = (0..rows + 1).into_par_iter().map(start).collect();
    let entry = |place: usize| (entries[place].0[1] as usize, entries[place].1);
    Symmetry::of(rows, |row| starts[row]..starts[row + 1], entry, is_single) != Symmetry::Asymmetric
}
