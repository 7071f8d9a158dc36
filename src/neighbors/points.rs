//! Vectors as the kernels see them: checked, scaled so that squares stay in range, and cut into windows.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::gpu::{Buffer, Context};
use crate::options::choices;
use crate::schedule::Array;
use crate::{Error, Result};

/// This keeps a thread's loop within what every driver runs.
const MOST_DIMENSIONS: usize = 1 << 17;
/// Under the cosine, every vector is scaled to this length. Otherwise the longest is, to about `LONGEST`.
const UNIT: f64 = 1024.0;
const LONGEST: f64 = (1u64 << 59) as f64;
const ROWS_FOR_CENTER: usize = 127;

/// How far apart two vectors are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Metric {
    /// The length of their difference.
    #[default]
    Euclidean,
    /// 1 minus the cosine of their angle. A zero vector is at 0 from another, and at 1 from the rest.
    Cosine,
}

choices!(Metric: Euclidean, Cosine);

/// `Point` of `neighbors/types.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Point {
    row: u32,
    scale: f32,
    norm: f32,
    list: u32,
}

/// An array whose values are all finite.
pub(super) struct Checked<'a> {
    array: &'a Array,
    device: &'a Buffer<f32>,
    lengths: Vec<f64>,
}

impl<'a> Checked<'a> {
    pub(super) fn new(name: &str, array: &'a Array, device: &'a Buffer<f32>) -> Result<Self> {
        if array.columns() > MOST_DIMENSIONS {
            return Err(Error::too_large("a vector, in values,", array.columns() as u64, MOST_DIMENSIONS as u64));
        }
        let rows = array.values().par_chunks(array.columns());
        let lengths: Vec<f64> = rows.map(|row| sum_of_squares(row, row, |value, _| value).sqrt()).collect();
        let mut faulty = (0..).zip(&lengths).filter(|(_, length)| !length.is_finite());
        let Some((row, _)) = faulty.next() else { return Ok(Self { array, device, lengths }) };
        let mut values = array.row(row).into_iter().flatten().enumerate();
        let fault = values.find(|(_, value)| !value.is_finite()).map(|(at, value)| format!("{value} in column {at}"));
        let others = match faulty.count() {
            0 => "every value must be finite".to_owned(),
            count => format!("{count} more rows have values that are not finite"),
        };
        Err(Error::invalid(name, format!("row {row} has {}, counted from 0; {others}", fault.unwrap_or_default())))
    }
}

/// The sum of the squares of `term` of each pair of values.
pub(super) fn sum_of_squares(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f64 {
    // Separate sums let the compiler use vectors.
    let (mut sums, (a_eights, a_rest), (b_eights, b_rest)) = ([0.0; 8], a.as_chunks::<8>(), b.as_chunks::<8>());
    let square = |a: f32, b: f32| f64::from(term(a, b)) * f64::from(term(a, b));
    for (a, b) in a_eights.iter().zip(b_eights) {
        sums = std::array::from_fn(|lane| sums[lane] + square(a[lane], b[lane]));
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&a, &b)| square(a, b))).sum()
}

/// Where the search takes place. Both metrics are Euclidean there.
pub(super) struct Space {
    metric: Metric,
    /// A power of two. The cosine has a scale for each vector instead.
    scale: f64,
    /// Products are taken from here, where they cancel least.
    center: Vec<f32>,
    pub device_center: Buffer<f32>,
}

impl Space {
    pub(super) fn new(context: &Context, metric: Metric, vectors: &Checked, queries: Option<&Checked>) -> Result<Self> {
        let lengths = vectors.lengths.iter().chain(queries.iter().flat_map(|queries| &queries.lengths));
        let longest = lengths.copied().fold(0.0, f64::max);
        let scale = 2f64.powi((LONGEST / longest).log2().clamp(-126.0, 126.0) as i32);
        let (rows, columns) = (vectors.array.rows(), vectors.array.columns());
        let sample: Vec<_> = (0..rows).step_by(rows.div_ceil(ROWS_FOR_CENTER).max(1)).collect();
        // One wild value would carry a mean far from all the others.
        let median = |column: usize| {
            let scaled = |&row: &usize| {
                vectors.array.values()[row * columns + column] * scale_of(metric, scale, vectors.lengths[row])
            };
            let mut values: Vec<_> = sample.iter().map(scaled).collect();
            if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(sample.len() / 2, f32::total_cmp).1 }
        };
        let center: Vec<_> = (0..columns).into_par_iter().map(median).collect();
        Ok(Self { metric, scale, device_center: context.upload(&center)?, center })
    }

    pub(super) fn points(&self, context: &Context, checked: &Checked) -> Result<Points> {
        let scales = checked.lengths.par_iter().map(|&length| scale_of(self.metric, self.scale, length)).collect();
        self.scaled_points(context, checked.array, checked.device, scales)
    }

    /// Points whose values are in this space already.
    pub(super) fn upload(&self, context: &Context, array: &Array) -> Result<Points> {
        self.scaled_points(context, array, &context.upload(array.values())?, vec![1.0; array.rows()])
    }

    fn scaled_points(&self, context: &Context, array: &Array, all: &Buffer<f32>, scales: Vec<f32>) -> Result<Points> {
        let columns = array.columns();
        let norm = |(row, &scale): (&[f32], &f32)| {
            sum_of_squares(row, &self.center, |value, center| value * scale - center) as f32
        };
        let norms = array.values().par_chunks(columns).zip(&scales).map(norm).collect();
        // A window starts at a multiple of 256 bytes, and the last one is bound with its padding.
        let binding = context.gpu().limits().max_storage_buffer_binding_size.min(1 << 32) as usize - 256;
        let window_rows = (binding / size_of::<Point>().max(columns * size_of::<f32>()) / 64).max(1) * 64;
        let window = |first: usize| {
            let rows = first..array.rows().min(first + window_rows);
            Ok(Window { values: all.slice(rows.start * columns..rows.end * columns)?, rows })
        };
        let windows = (0..array.rows()).step_by(window_rows).map(window).collect::<Result<_>>()?;
        Ok(Points { array: array.clone(), scales, norms, window_rows, windows })
    }

    /// What brings a zero vector, which lies at the origin, to the distance 1 from the others.
    pub(super) fn no_direction(&self) -> f32 {
        (UNIT * UNIT) as f32
    }

    /// The metric's distance, from the square of that in this space.
    pub(super) fn distance(&self, square: f32) -> f32 {
        match self.metric {
            Metric::Euclidean => (f64::from(square).sqrt() / self.scale).min(f32::MAX.into()) as f32,
            Metric::Cosine => (square / (2.0 * self.no_direction())).min(2.0),
        }
    }
}

fn scale_of(metric: Metric, common: f64, length: f64) -> f32 {
    match metric {
        Metric::Euclidean => common as f32,
        Metric::Cosine => Some((UNIT / length) as f32).filter(|scale| scale.is_finite()).unwrap_or(0.0),
    }
}

/// As many rows as fit one storage binding.
pub(super) struct Window {
    pub rows: Range<usize>,
    pub values: Buffer<f32>,
}

/// Vectors in a [`Space`].
pub(super) struct Points {
    pub array: Array,
    pub scales: Vec<f32>,
    /// The square of each one's distance from the centre.
    pub norms: Vec<f32>,
    window_rows: usize,
    pub windows: Vec<Window>,
}

impl Points {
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
        let point = |(list, &row): (usize, &u32)| Point {
            row,
            scale: self.scales[row as usize],
            norm: self.norms[row as usize],
            list: list as u32,
        };
        context.upload(&rows.par_iter().enumerate().map(point).collect::<Vec<_>>())
    }
}

/// `rows` in the order of their keys, which are under `keys`, and where the rows of each key start. One more start
/// marks the end.
pub(super) fn group_by(rows: &[u32], keys: usize, key_of: impl Fn(u32) -> usize + Sync) -> (Vec<u32>, Vec<u32>) {
    let row_keys: Vec<_> = rows.par_iter().map(|&row| key_of(row) as u32).collect();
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
