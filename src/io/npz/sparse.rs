//! The entries of a matrix that `scipy.sparse.save_npz` wrote, in any of its formats.

use rayon::prelude::*;

use super::Npz;
use crate::error::readable_size;
use crate::io::excerpt;
use crate::io::expansion::damaged;
use crate::io::matrix::Matrix;
use crate::io::npy_array::Array;
use crate::io::source::declared_nodes;
use crate::{Error, Result};

/// A row, a column and their value.
pub(super) type Entry = ([u32; 2], f64);

pub(super) struct Sparse {
    pub shape: [usize; 2],
    /// In order, each place once, and without zeros.
    pub entries: Vec<Entry>,
    pub is_single: bool,
    /// How many zeros were stored as entries of their own.
    pub zeros: usize,
}

impl Npz {
    pub(super) fn sparse(&self) -> Result<Sparse> {
        let (format, shape) = (self.array("format")?, self.array("shape")?);
        let (true, true) = (format.header.is_text() && format.header.shape.is_empty(), shape.header.shape == [2])
        else {
            return Err(self.data.fault("the sparse array does not have two dimensions and a format"));
        };
        let length = |axis: usize| {
            let length = shape.id(&[axis]).ok_or_else(|| self.misfit())?;
            declared_nodes(length, self.data.len).map_err(|reason| self.data.fault(reason))
        };
        let (shape, format) = ([length(0)?, length(1)?], format.text(&[]));
        let (data, indices) = rayon::join(|| self.array("data"), || self.indices(&format));
        let (data, indices) = (data?, indices?);
        data.header.check_numbers(&self.data.path)?;
        self.limit.spend(data.header.shape.iter().product::<usize>().saturating_mul(size_of::<Entry>()))?;
        let entries = match (format.as_str(), &indices[..]) {
            ("csr" | "bsr", [starts, others]) => compressed(&data, starts, others, shape, false),
            ("csc", [starts, others]) => compressed(&data, starts, others, shape, true),
            ("dia", [offsets]) => diagonals(&data, offsets, shape),
            _ => coordinates(&data, &indices, shape),
        };
        let mut entries = entries.ok_or_else(|| self.misfit())?;
        if !entries.is_sorted_by_key(|entry| entry.0) {
            entries.par_sort_by_key(|entry| entry.0);
        }
        entries.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        let stored = entries.len();
        entries.retain(|entry| entry.1 != 0.0);
        // Blocks and diagonals are padded with zeros.
        let zeros = if data.header.shape.len() == 1 { stored - entries.len() } else { 0 };
        Ok(Sparse { shape, entries, is_single: data.header.is_single(), zeros })
    }

    fn indices(&self, format: &str) -> Result<Vec<Array>> {
        let names: &[&str] = match format {
            "csr" | "csc" | "bsr" => &["indptr", "indices"],
            "coo" if self.has("coords") => &["coords"],
            "coo" => &["row", "col"],
            "dia" => &["offsets"],
            _ => {
                return Err(self.data.fault(format!("the sparse format {} is not read; use tocsr()", excerpt(format))));
            }
        };
        names.par_iter().map(|name| self.array(name)).collect()
    }

    fn misfit(&self) -> Error {
        damaged(&self.data.path, "the sparse matrix's indices do not fit its shape")
    }

    /// The rows of a sparse matrix, with its zeros filled in.
    pub(in crate::io) fn sparse_as_dense(&self, center: bool) -> Result<Matrix> {
        let Sparse { shape: [rows, columns], entries, is_single, .. } = self.sparse()?;
        let bytes = rows.saturating_mul(columns).saturating_mul(size_of::<f32>());
        self.limit.spend(bytes).map_err(|_| {
            self.data.fault(format!(
                "sparse vectors are made dense, and {rows} of {columns} values would take {}, which is past the limit \
                 for a file of this size; reduce them first, as with scikit-learn's TruncatedSVD",
                readable_size(bytes as u64)
            ))
        })?;
        Matrix::narrow(&self.data.path, [rows, columns], center && !is_single, |first, out| {
            out.fill(0.0);
            let start = |row: usize| entries.partition_point(|entry| (entry.0[0] as usize) < row);
            for &([row, column], value) in &entries[start(first)..start(first + out.len() / columns)] {
                out[(row as usize - first) * columns + column as usize] = value;
            }
            Ok(())
        })
    }
}

fn entry(row: u64, column: u64, value: f64, shape: [usize; 2]) -> Option<Entry> {
    (row < shape[0] as u64 && column < shape[1] as u64).then_some(([row as u32, column as u32], value))
}

/// Rows, or columns if `is_transposed`, of single values or of blocks.
fn compressed(
    data: &Array,
    starts: &Array,
    others: &Array,
    shape: [usize; 2],
    is_transposed: bool,
) -> Option<Vec<Entry>> {
    let (count, height, width) = match data.header.shape[..] {
        [count] => (count, 1, 1),
        [count, height @ (1..), width @ (1..)] => (count, height, width),
        _ => return None,
    };
    let lines = shape[usize::from(is_transposed)] / height;
    (starts.header.shape == [lines + 1] && others.header.shape == [count]).then_some(())?;
    let starts: Vec<u64> = (0..=lines).map(|line| starts.id(&[line])).collect::<Option<_>>()?;
    (starts[0] == 0 && starts.is_sorted() && starts[lines] <= count as u64).then_some(())?;
    let mut entries = vec![([0; 2], 0.0); starts[lines] as usize * height * width];
    let fill = |line: &mut usize, (block, out): (usize, &mut [Entry])| {
        if !(starts[*line]..starts[*line + 1]).contains(&(block as u64)) {
            *line = starts.partition_point(|&start| start <= block as u64) - 1;
        }
        for (at, out) in out.iter_mut().enumerate() {
            let (down, across) = (at / width, at % width);
            let row = (*line * height + down) as u64;
            let column = others.id(&[block])?.checked_mul(width as u64)?.checked_add(across as u64)?;
            let (row, column) = if is_transposed { (column, row) } else { (row, column) };
            *out = entry(row, column, data.decimal(&[block, down, across]), shape)?;
        }
        Some(())
    };
    entries.par_chunks_mut(height.checked_mul(width)?).enumerate().try_for_each_init(|| 0, fill)?;
    Some(entries)
}

/// Entries whose rows and columns are two arrays, or the two rows of one.
fn coordinates(data: &Array, indices: &[Array], shape: [usize; 2]) -> Option<Vec<Entry>> {
    let [count] = data.header.shape[..] else { return None };
    let expected: &[usize] = if indices.len() == 1 { &[2, count] } else { &[count] };
    indices.iter().all(|array| array.header.shape == expected).then_some(())?;
    let index = |axis: usize, at: usize| match indices {
        [both] => both.id(&[axis, at]),
        _ => indices[axis].id(&[at]),
    };
    (0..count).into_par_iter().map(|at| entry(index(0, at)?, index(1, at)?, data.decimal(&[at]), shape)).collect()
}

/// Diagonals, each with a value for each column, whether or not it passes through it.
fn diagonals(data: &Array, offsets: &Array, shape: [usize; 2]) -> Option<Vec<Entry>> {
    let [count, columns] = data.header.shape[..] else { return None };
    (offsets.header.shape == [count]).then_some(())?;
    let places = (0..count).flat_map(|diagonal| (0..columns).map(move |column| (diagonal, column)));
    let at = |(diagonal, column): (usize, usize)| {
        let row = u64::try_from((column as i64).checked_sub(offsets.number(&[diagonal]) as i64)?).ok()?;
        entry(row, column as u64, data.decimal(&[diagonal, column]), shape)
    };
    Some(places.filter_map(at).collect())
}
