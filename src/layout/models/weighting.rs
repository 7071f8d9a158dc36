//! From an edge's weight to the strength of its pull.
//!
//! The plain model takes weights as they are. Any other layout takes only their ratios, and narrows those to a range
//! that settles and can be seen in one picture.

use rayon::prelude::*;

use crate::message::{message, option};
use crate::{Error, Graph, Result};

/// Past this, a strength times a distance could leave the range of `f32`.
const STRONGEST_EDGE: f32 = 1e15;
/// A weaker one counts as none. It could hold nothing within that range.
const WEAKEST_EDGE: f32 = 1e-20;
/// Ratios are rounded to this many steps for each doubling, so that the rounding errors of a unit drop out.
pub(super) const STEPS: f64 = 16.0;
/// The bulk of the weights leaves out this share at either end.
const TAIL_SHARE: f64 = 0.05;
/// A great influence widens the range by at most this power.
const MOST_WIDENING: f64 = 1.5;

/// Gephi's options: an edge's strength is its weight or the inverse, perhaps mapped onto 0 to 1, to a power.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Weighting {
    pub invert: bool,
    pub normalize: bool,
    pub influence: f32,
}

/// The greatest ratios that are kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    /// Within the bulk. A wider one is narrowed by a power.
    bulk: f64,
    /// From either end of the widest bulk to an outlier.
    tail: f64,
}

impl Range {
    pub(super) const OF_LENGTHS: Self = Self { bulk: 100.0, tail: 10.0 };

    /// For a pull that grows with this power of the distance. Edges then differ in length alike under every law.
    pub(super) fn of_strengths(exponent: f32) -> Self {
        let [bulk, tail] = [7.0f64, 1.4].map(|in_length| in_length.powf(f64::from(exponent) + 1.0));
        Self { bulk, tail }
    }
}

impl Weighting {
    pub(super) const PLAIN: Self = Self { invert: false, normalize: false, influence: 1.0 };

    /// `graph` with the plain model's strengths for weights, or none if all its edges pull alike.
    pub(super) fn as_given(self, graph: &Graph) -> Result<Option<Graph>> {
        let Some((closeness, _)) = self.closeness(graph) else { return Ok(None) };
        let closest = 2.0 * greatest_finite(&closeness).max(0.5);
        let strength = |value: &f64| {
            Some(value.min(closest).powf(self.influence.into()) as f32).filter(|&strength| strength >= WEAKEST_EDGE)
        };
        let strengths: Vec<f32> = closeness.par_iter().map(|value| strength(value).unwrap_or(0.0)).collect();
        if let Some(edge) = strengths.iter().position(|&strength| strength > STRONGEST_EDGE) {
            return Err(bad_weight(graph, edge, &format!("pulls harder than {STRONGEST_EDGE:e}; rescale the weights")));
        }
        // The same graph shares its weights on the device.
        if graph.weights() == Some(&strengths) {
            Ok(Some(graph.clone()))
        } else {
            graph.clone().with_weights(strengths).map(Some)
        }
    }

    /// How close each edge ties its ends, around 1 and within `range`, and 0 for no tie. None if all are alike.
    pub(super) fn ratios(self, graph: &Graph, range: Range) -> Option<(Narrowing, Vec<f64>)> {
        let (mut steps, span) = self.closeness(graph)?;
        let greatest = greatest_finite(&steps).max(f64::MIN_POSITIVE).log2();
        steps.par_iter_mut().for_each(|value| *value = step_of(*value, greatest));
        if steps.par_iter().all(|&step| step == steps[0]) {
            return None;
        }
        let finite = steps.iter().copied().filter(|step| step.is_finite());
        let mut sample: Vec<f64> = finite.step_by(steps.len() / 65_536 + 1).collect();
        sample.sort_by(f64::total_cmp);
        let tail = (TAIL_SHARE * sample.len() as f64) as usize;
        let [low, high] =
            [sample.get(tail), sample.iter().nth_back(tail)].map(|step| step.map_or(0.0, |step| step / STEPS));

        let power = (range.bulk.log2() / (high - low)).min(1.0);
        let narrowing = Narrowing { weighting: self, range, span, greatest, middle: low.midpoint(high), power };
        Some((narrowing, steps.into_par_iter().map(|step| narrowing.ratio(step)).collect()))
    }

    /// Whether a weight of the `graph` gets closer as it gets less.
    pub(super) fn inverts(self, graph: &Graph) -> bool {
        self.invert || graph.lengths().is_some()
    }

    /// More is closer: infinite for a length of 0.
    pub(super) fn closeness_of(self, graph: &Graph, edge: usize) -> f64 {
        match graph.exact_weight(edge).abs() {
            weight if graph.lengths().is_some() || (self.invert && weight > 0.0) => weight.recip(),
            weight => weight,
        }
    }

    /// That of all edges, and the span that was mapped onto 0 to 1. None if nothing is left to normalise.
    fn closeness(self, graph: &Graph) -> Option<(Vec<f64>, [f64; 2])> {
        let mut values: Vec<f64> =
            (0..graph.edge_count()).into_par_iter().map(|edge| self.closeness_of(graph, edge)).collect();
        if !self.normalize {
            return Some((values, [0.0, 1.0]));
        }
        let (least, most) = (values.iter().copied().fold(f64::MAX, f64::min), greatest_finite(&values));
        values.par_iter_mut().for_each(|value| *value = (*value - least) / (most - least));
        (least < most).then_some((values, [least, most]))
    }
}

/// How one graph's weights become ratios.
#[derive(Clone, Copy)]
pub(super) struct Narrowing {
    pub weighting: Weighting,
    pub range: Range,
    /// The closeness that is taken for 0, and that for 1.
    pub span: [f64; 2],
    /// The logarithm of the closeness at step 0.
    pub greatest: f64,
    /// That of the bulk, in doublings from there.
    middle: f64,
    power: f64,
}

impl Narrowing {
    pub(super) fn step_of(&self, closeness: f64) -> f64 {
        let [least, most] = self.span;
        step_of(((closeness - least) / (most - least)).max(0.0), self.greatest)
    }

    pub(super) fn ratio(&self, step: f64) -> f64 {
        if step == f64::NEG_INFINITY {
            return 0.0;
        }
        let (knee, room) = (0.5 * self.range.bulk.log2(), self.range.tail.log2());
        let (most, doublings) = (MOST_WIDENING * (knee + room), self.power * (step / STEPS - self.middle));
        let beyond = (doublings.abs() - knee).max(0.0);
        let narrowed = (doublings.abs().min(knee) + room - room * room / (room + beyond)).copysign(doublings);
        (narrowed * f64::from(self.weighting.influence)).clamp(-most, most).exp2()
    }
}

fn step_of(closeness: f64, greatest: f64) -> f64 {
    (STEPS * (closeness.log2() - greatest)).round()
}

fn greatest_finite(values: &[f64]) -> f64 {
    values.par_iter().copied().filter(|value| value.is_finite()).reduce(|| 0.0, f64::max)
}

/// The mean of `measure` over the ties among `ratios`, summed in a fixed order.
pub(super) fn mean_of_ties(ratios: &[f64], measure: impl Fn(f64) -> f64) -> f64 {
    let ties = ratios.iter().filter(|&&ratio| ratio > 0.0);
    ties.clone().map(|&ratio| measure(ratio)).sum::<f64>() / ties.count() as f64
}

/// The least and the greatest of a graph's `weights`, of which none may be negative.
pub(super) fn extremes(graph: &Graph, weights: &[f32]) -> Result<[f32; 2]> {
    let widen = |[least, most]: [f32; 2], [low, high]: [f32; 2]| [least.min(low), most.max(high)];
    let of_chunk = |chunk: &[f32]| chunk.iter().fold([f32::MAX, 0.0], |so_far, &weight| widen(so_far, [weight; 2]));
    let extremes = weights.par_chunks(1 << 16).map(of_chunk).reduce(|| [f32::MAX, 0.0], widen);
    match (extremes[0] < 0.0).then(|| weights.iter().position(|&weight| weight < 0.0)).flatten() {
        Some(edge) => {
            Err(bad_weight(graph, edge, "would push its ends apart without limit; make the weights positive"))
        }
        None => Ok(extremes),
    }
}

fn bad_weight(graph: &Graph, edge: usize, problem: &str) -> Error {
    let [source, target] = graph.edges()[edge].map(|node| graph.id(node));
    let weight = graph.weight(edge);
    let way_out = message!("or lay the graph out without them ({})", option("no_weights").is(true));
    Error::invalid(
        "weight",
        message!("the edge from {source} to {target}, of weight {weight:?}, {problem}, {}", way_out),
    )
}
