//! Vectors as the kernels see them, cut into windows.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::Result;
use crate::gpu::{Buffer, Context};
use crate::memory::zeros;
use crate::schedule::Array;

/// Waking a thread takes longer than fewer would.
const ROWS_IN_TASK: usize = 1 << 16;

/// `Point` of `neighbors/types.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Point {
    row: u32,
    scale: f32,
    norm: f32,
    list: u32,
}

/// As many rows as fit one storage binding.
pub(super) struct Window {
    pub rows: Range<usize>,
    pub values: Buffer<f32>,
}

/// Vectors in the space of a search. Their values are multiplied by their scales when they are read.
pub(super) struct Points {
    pub array: Array,
    pub scales: Vec<f32>,
    /// The square of each one's distance from the centre.
    pub norms: Vec<f32>,
    window_rows: usize,
    pub windows: Vec<Window>,
}

impl Points {
    /// `all` is `array` on the device.
    pub(super) fn new(
        context: &Context,
        array: &Array,
        all: &Buffer<f32>,
        scales: Vec<f32>,
        norms: Vec<f32>,
    ) -> Result<Self> {
        let columns = array.columns();
        // A window starts at a multiple of 256 bytes, and the last one is bound with its padding.
        let binding = context.gpu().limits().max_storage_buffer_binding_size.min(1 << 32) as usize - 256;
        let window_rows = (binding / size_of::<Point>().max(columns * size_of::<f32>()) / 64).max(1) * 64;
        let window = |first: usize| {
            let rows = first..array.rows().min(first + window_rows);
            Ok(Window { values: all.slice(rows.start * columns..rows.end * columns)?, rows })
        };
        let windows = (0..array.rows()).step_by(window_rows).map(window).collect::<Result<_>>()?;
        Ok(Self { array: array.clone(), scales, norms, window_rows, windows })
    }

    pub(super) fn len(&self) -> usize {
        self.scales.len()
    }

    pub(super) fn dimensions(&self) -> usize {
        self.array.columns()
    }

    pub(super) fn window_of(&self, row: u32) -> usize {
        row as usize / self.window_rows
    }

    /// Only a zero vector under the cosine has none.
    pub(super) fn has_direction(&self, row: u32) -> bool {
        self.scales[row as usize] != 0.0
    }

    /// The values of a row in the space.
    pub(super) fn scaled(&self, row: u32) -> impl Iterator<Item = f32> {
        let scale = self.scales[row as usize];
        self.array.row(row as usize).into_iter().flatten().map(move |value| value * scale)
    }

    /// These rows for the kernels, each with its place as its list.
    pub(super) fn upload(&self, context: &Context, rows: &[u32]) -> Result<Buffer<Point>> {
        let mut points = zeros(rows.len());
        points.par_iter_mut().zip(rows).enumerate().with_min_len(ROWS_IN_TASK).for_each(|(list, (point, &row))| {
            *point = Point { row, scale: self.scales[row as usize], norm: self.norms[row as usize], list: list as u32 };
        });
        context.upload(&points)
    }
}

/// `rows` in the order of their keys, which are under `keys`, and where the rows of each key start. One more start
/// marks the end.
pub(super) fn group_by(rows: &[u32], keys: usize, key_of: impl Fn(u32) -> usize + Sync) -> (Vec<u32>, Vec<u32>) {
    if keys == 1 {
        return (rows.to_vec(), vec![0, rows.len() as u32]);
    }
    let row_keys: Vec<_> = rows.par_iter().with_min_len(ROWS_IN_TASK).map(|&row| key_of(row) as u32).collect();
    let mut starts = vec![0; keys + 1];
    row_keys.iter().for_each(|&key| starts[key as usize + 1] += 1);
    (0..keys).for_each(|key| starts[key + 1] += starts[key]);
    let (mut grouped, mut next) = (vec![0; rows.len()], starts.clone());
    for (&row, &key) in rows.iter().zip(&row_keys) {
        grouped[next[key as usize] as usize] = row;
        next[key as usize] += 1;
    }
    (grouped, starts)
}
