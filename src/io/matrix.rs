//! Rows of numbers in single precision, from sources that may have more.

use std::path::Path;

use rayon::prelude::*;

use super::input::zeroed;
use crate::Result;

pub(crate) struct Matrix {
    /// Row by row.
    pub values: Vec<f32>,
    pub columns: usize,
    /// What has been subtracted from each row.
    pub origin: Option<Vec<f64>>,
}

impl Matrix {
    /// The matrix whose rows, from a given one on, `read` puts into a slice. It is called in parallel, and only a few
    /// rows are ever held in double precision. `center` first subtracts each column's median, which keeps the
    /// differences between points that are far from the origin.
    pub(super) fn narrow(
        path: &Path,
        [rows, columns]: [usize; 2],
        center: bool,
        read: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<Self> {
        let mut values: Vec<f32> = zeroed(rows.saturating_mul(columns), path)?;
        if values.is_empty() {
            return Ok(Self { values, columns, origin: None });
        }
        // Enough rows that a source which is stored by column reads long runs.
        let block_rows = ((1 << 18) / columns).max(((1 << 21) / columns).clamp(1, 1024));
        let read_block = |buffer: &mut Vec<f64>, block: usize| {
            buffer.resize(block_rows.min(rows - block * block_rows) * columns, 0.0);
            read(block * block_rows, buffer)
        };
        let origin = if center { column_medians([rows, columns], &read)? } else { vec![0.0; columns] };
        let blocks = values.par_chunks_mut(block_rows * columns).enumerate();
        blocks.try_for_each_init(Vec::new, |buffer, (block, out)| {
            read_block(buffer, block).map(|()| {
                for (out, row) in out.chunks_mut(columns).zip(buffer.chunks(columns)) {
                    out.iter_mut()
                        .zip(row.iter().zip(&origin))
                        .for_each(|(out, (value, origin))| *out = (value - origin) as f32);
                }
            })
        })?;
        Ok(Self { values, columns, origin: center.then_some(origin) })
    }

    /// As [`narrow`](Self::narrow), of values that are row by row in consecutive `parts`.
    pub(super) fn of_doubles(path: &Path, parts: &[Vec<f64>], columns: usize, center: bool) -> Result<Self> {
        let mut starts = vec![0];
        parts.iter().for_each(|part| starts.push(starts[starts.len() - 1] + part.len()));
        Self::narrow(path, [starts[parts.len()] / columns.max(1), columns], center, |first, out| {
            let mut done = 0;
            while done < out.len() {
                let at = first * columns + done;
                let part = starts.partition_point(|&start| start <= at) - 1;
                let count = (starts[part + 1] - at).min(out.len() - done);
                out[done..][..count].copy_from_slice(&parts[part][at - starts[part]..][..count]);
                done += count;
            }
            Ok(())
        })
    }

    /// The index of the first value that is not finite.
    pub(super) fn first_gap(&self) -> Option<usize> {
        const CHUNK: usize = 1 << 16;
        let has_gap = |values: &[f32]| values.iter().fold(false, |has, value| has | !value.is_finite());
        let start = self.values.par_chunks(CHUNK).position_first(has_gap)? * CHUNK;
        Some(start + self.values[start..].iter().position(|value| !value.is_finite())?)
    }
}

/// Each column's median in a sample of the rows, which `read` puts into a slice by their numbers. Unlike a mean, that
/// follows no wild value and keeps whole numbers whole.
///
/// Values that are not finite in single precision are passed over, and a column without any other has 0.
pub fn column_medians(shape: [usize; 2], read: impl Fn(usize, &mut [f64]) -> Result<()>) -> Result<Vec<f64>> {
    const SAMPLE: usize = 127;
    let [rows, columns] = shape;
    let step = rows.div_ceil(SAMPLE).max(1);
    let mut sample = vec![0.0; rows.div_ceil(step) * columns];
    sample.chunks_mut(columns.max(1)).enumerate().try_for_each(|(index, row)| read(index * step, row))?;
    let median = |column: usize| {
        let finite = sample.iter().skip(column).step_by(columns).filter(|&&value| (value as f32).is_finite());
        let mut values: Vec<f64> = finite.copied().collect();
        let middle = values.len() / 2;
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f64::total_cmp).1 }
    };
    Ok((0..columns).map(median).collect())
}
