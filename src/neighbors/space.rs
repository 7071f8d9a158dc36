//! Where a search takes place: vectors are checked and scaled, so that both metrics are Euclidean and squares stay in range.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::points::Points;
use crate::gpu::{Buffer, Context};
use crate::io::column_medians;
use crate::options::choices;
use crate::schedule::{Array, Input};
use crate::{Error, Result};

/// This keeps a thread's loop within what every driver runs.
const MOST_DIMENSIONS: usize = 1 << 17;
/// Under the cosine, every vector is scaled to this length. Otherwise all are scaled alike, to at most about `LONGEST`.
const UNIT: f64 = 1024.0;
const LONGEST: f64 = (1u64 << 59) as f64;
/// Under this square of a typical distance, those between neighbours would be rounded to 0.
const LEAST_SQUARE: f64 = 1.0 / (1u128 << 80) as f64;
const ROWS_FOR_RANGE: usize = 127;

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

impl Metric {
    /// What a vector is multiplied by for its own sake. It is 0 if that has no direction.
    pub(super) fn scale(self, values: &[f32]) -> f32 {
        match self {
            Self::Euclidean => 1.0,
            Self::Cosine => {
                let scale = (UNIT / squared_distance(values, 0.0, values).sqrt()) as f32;
                if scale.is_finite() { scale } else { 0.0 }
            }
        }
    }

    /// What tells whether a row of `vectors` has a direction.
    pub(super) fn has_direction(self, vectors: &Array) -> impl Fn(u32) -> bool + Sync {
        let all: Vec<_> = vectors.values().par_chunks(vectors.columns()).map(|row| self.scale(row) != 0.0).collect();
        move |row| all[row as usize]
    }
}

pub(super) struct Space {
    metric: Metric,
    /// The power of two that all vectors are multiplied by.
    common_scale: f64,
    /// Products are taken from here, where they cancel least.
    center: Vec<f32>,
    pub device_center: Buffer<f32>,
}

/// A vector's own scale, and the square of its distance from the centre under that.
type Measures = (Vec<f32>, Vec<f64>);

impl Space {
    /// The space of these inputs, and their points in it.
    pub(super) fn new(
        context: &Context,
        metric: Metric,
        vectors: &Input,
        queries: Option<&Input>,
    ) -> Result<(Self, Points, Option<Points>)> {
        let (array, others) = (on_host("vectors", vectors)?, queries.map(|it| on_host("queries", it)).transpose()?);
        let columns = array.columns();
        if columns > MOST_DIMENSIONS {
            return Err(Error::too_large("a vector, in values,", columns as u64, MOST_DIMENSIONS as u64));
        } else if let Some(other) = others.map(Array::columns).filter(|&other| other != columns) {
            return Err(Error::invalid(
                "queries",
                format!("they have {other} columns, and the vectors have {columns}"),
            ));
        }
        let center = center_of(array, metric)?;
        let own = measure("vectors", array, metric, &center)?;
        let of_others = others.map(|others| measure("queries", others, metric, &center)).transpose()?;

        let farthest = own.1.iter().chain(of_others.iter().flat_map(|it| &it.1)).copied().fold(0.0, f64::max);
        let longest = farthest.sqrt() + squared_distance(&center, 0.0, &center).sqrt();
        let exponent = if metric == Metric::Cosine { 0.0 } else { (LONGEST / longest).log2().clamp(-126.0, 126.0) };
        let common_scale = 2f64.powi(exponent as i32);
        if metric == Metric::Euclidean {
            check_range(&own.1, of_others.as_ref().map(|it| &it.1[..]), common_scale)?;
        }
        let center: Vec<_> = center.into_iter().map(|value| value * common_scale as f32).collect();
        let space = Self { metric, common_scale, device_center: context.upload(&center)?, center };
        let points = |((input, array), (scales, norms)): ((&Input, &Array), Measures)| {
            let scales = scales.into_iter().map(|scale| scale * common_scale as f32).collect();
            let norms = norms.into_iter().map(|norm| (norm * common_scale * common_scale) as f32).collect();
            Points::new(context, array, input.device().buffer(), scales, norms)
        };
        Ok((space, points(((vectors, array), own))?, queries.zip(others).zip(of_others).map(points).transpose()?))
    }

    /// Points whose values are in this space already.
    pub(super) fn upload(&self, context: &Context, array: &Array) -> Result<Points> {
        let norms = array.values().chunks(array.columns()).map(|row| squared_distance(row, 1.0, &self.center) as f32);
        Points::new(context, array, &context.upload(array.values())?, vec![1.0; array.rows()], norms.collect())
    }

    /// What brings a zero vector, which lies at the origin, to the distance 1 from the others.
    pub(super) fn no_direction(&self) -> f32 {
        (UNIT * UNIT) as f32
    }

    /// The metric's distance, from the square of that in this space.
    pub(super) fn distance(&self, square: f32) -> f32 {
        match self.metric {
            Metric::Euclidean => (f64::from(square).sqrt() / self.common_scale).min(f32::MAX.into()) as f32,
            Metric::Cosine => (square / (2.0 * self.no_direction())).min(2.0),
        }
    }
}

fn on_host<'a>(name: &str, input: &'a Input) -> Result<&'a Array> {
    input.host().ok_or_else(|| Error::invalid(name, "the job that gives them must not have `KeepOnDevice`"))
}

/// One wild value would carry a mean far from all the others.
fn center_of(array: &Array, metric: Metric) -> Result<Vec<f32>> {
    let medians = column_medians([array.rows(), array.columns()], |row, out| {
        let row = array.row(row).unwrap_or_default();
        let scale = metric.scale(row);
        out.iter_mut().zip(row).for_each(|(out, value)| *out = f64::from(value * scale));
        Ok(())
    })?;
    Ok(medians.into_iter().map(|median| median as f32).collect())
}

/// The one pass that the host makes over all values. It refuses any that is not finite.
fn measure(name: &str, array: &Array, metric: Metric, center: &[f32]) -> Result<Measures> {
    let of_row = |row: &[f32]| {
        let scale = metric.scale(row);
        (scale, squared_distance(row, scale, center))
    };
    let (scales, norms): Measures = array.values().par_chunks(array.columns()).map(of_row).unzip();
    let mut faulty = (0..).zip(&norms).filter(|(_, norm)| !norm.is_finite());
    let Some((row, _)) = faulty.next() else { return Ok((scales, norms)) };
    let mut values = array.row(row).into_iter().flatten().enumerate();
    let fault = values.find(|(_, value)| !value.is_finite()).map(|(at, value)| format!("{value} in column {at}"));
    let others = match faulty.count() {
        0 => "every value must be finite".to_owned(),
        count => format!("{count} more rows have values that are not finite"),
    };
    Err(Error::invalid(name, format!("row {row} has {}, counted from 0; {others}", fault.unwrap_or_default())))
}

/// Refuses a point that is so far out that no scale suits both it and the others.
fn check_range(norms: &[f64], of_queries: Option<&[f64]>, scale: f64) -> Result<()> {
    let sample = norms.iter().step_by(norms.len().div_ceil(ROWS_FOR_RANGE).max(1));
    let mut sample: Vec<_> = sample.copied().filter(|&norm| norm > 0.0).collect();
    sample.sort_by(f64::total_cmp);
    let Some(typical) = sample.get(sample.len() * 3 / 4).filter(|&typical| typical * scale * scale < LEAST_SQUARE)
    else {
        return Ok(());
    };
    let inputs = [("vectors", norms), ("queries", of_queries.unwrap_or_default())];
    let rows = inputs.into_iter().flat_map(|(name, norms)| (0..).zip(norms).map(move |(row, norm)| (name, row, norm)));
    let (name, row, norm) = rows.max_by(|a, b| a.2.total_cmp(b.2)).unwrap_or(("vectors", 0usize, typical));
    let (far, usual) = (norm.sqrt(), typical.sqrt());
    let reason =
        format!("row {row}, counted from 0, lies {far:.1e} from the others, which are about {usual:.1e} apart");
    Err(Error::invalid(name, format!("{reason}; single precision cannot hold both, so mend or drop it")))
}

/// |scale × a - b|², which no finite values make overflow.
pub(super) fn squared_distance(a: &[f32], scale: f32, b: &[f32]) -> f64 {
    // Separate sums let the compiler use vectors.
    let (mut sums, (a_eights, a_rest), (b_eights, b_rest)) = ([0.0; 8], a.as_chunks::<8>(), b.as_chunks::<8>());
    let square = |a: f32, b: f32| {
        let difference = f64::from(a * scale) - f64::from(b);
        difference * difference
    };
    for (a, b) in a_eights.iter().zip(b_eights) {
        for lane in 0..8 {
            sums[lane] += square(a[lane], b[lane]);
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| square(a, b)).sum::<f64>()
}
