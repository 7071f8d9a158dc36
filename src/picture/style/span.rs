//! The numbers that a scale of colours, sizes or widths runs over.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::numbers::{rounded_off, written_alike};
use super::values::{all_whole, range};
use crate::memory::ITEMS_PER_TASK;
use crate::message::Message;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Span {
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// Whether it is even in the logarithm.
    pub(crate) log: bool,
    /// The least step up from `low`, from which a logarithm starts if `low` is not above zero.
    pub(super) step: f64,
    pub(super) whole: bool,
}

impl Span {
    /// None if all `numbers` are missing.
    pub(super) fn of(numbers: &[f64], log: bool) -> Option<Self> {
        let [low, high] = range(numbers)?;
        let steps = numbers.par_iter().with_min_len(ITEMS_PER_TASK).map(|value| value - low).filter(|step| *step > 0.0);
        Some(Self { low, high, log, step: steps.reduce(|| f64::MAX, f64::min), whole: all_whole(numbers) })
    }

    /// The span that holds both.
    pub(crate) fn merged(self, other: Self) -> Self {
        let (low, high, step) = (self.low.min(other.low), self.high.max(other.high), self.step.min(other.step));
        Self { low, high, step, log: self.log || other.log, whole: self.whole && other.whole }
    }

    fn base(&self) -> f64 {
        let width = self.high - self.low;
        if self.low > 0.0 { self.low } else { self.step.min(width).max(width * 1e-6) }
    }

    /// The function from a value to its place, from 0 to 1.
    pub(crate) fn shares(&self) -> impl Fn(f64) -> f64 + Sync + use<> {
        let (Self { low, high, log, .. }, base) = (*self, self.base());
        let bend = move |value: f64| if log { ((value - low) / base).ln_1p() } else { value / 2.0 - low / 2.0 };
        let top = bend(high);
        move |value| if value > low { (bend(value) / top).min(1.0) } else { 0.0 }
    }

    /// The values at the low end, in the middle and at the high end. The middle is empty if no cell could have it.
    pub(super) fn ticks(&self) -> [String; 3] {
        let Self { low, high, log, whole, .. } = *self;
        let halfway_in_logs = || self.base() * (((high - low) / self.base()).ln_1p() / 2.0).exp_m1();
        let middle = low + if log { halfway_in_logs() } else { high / 2.0 - low / 2.0 };
        let middle = if whole && high - low > 10.0 { middle.round() } else { middle };
        let has_middle = middle.is_finite() && (middle.fract() == 0.0 || !whole);
        let texts = written_alike(&[low, if has_middle { middle } else { low }, high], log);
        [texts[0].clone(), if has_middle { texts[1].clone() } else { String::new() }, texts[2].clone()]
    }

    /// Two or three values for a key of sizes, with their text, the least first. There are none if all are alike.
    pub(super) fn samples(&self) -> Vec<(f64, String)> {
        let Self { low, high, whole, .. } = *self;
        let middle = 0.75 * low + 0.25 * high;
        let middle = Some(rounded_off(middle)).filter(|it| (it - middle).abs() < 0.1 * (high - low)).unwrap_or(middle);
        let mut values = vec![low, if whole { middle.round() } else { middle }, high];
        values.dedup();
        values.retain(|_| low < high);
        values.iter().copied().zip(written_alike(&values, false)).collect()
    }

    /// A note on those of `numbers` that lie outside.
    pub(super) fn note_on_excess(&self, numbers: &[f64], name: &str) -> Option<Message> {
        let count = numbers
            .par_iter()
            .with_min_len(ITEMS_PER_TASK)
            .filter(|value| **value < self.low || **value > self.high)
            .count();
        (count > 0).then(|| format!("values of `{name}` past the shared scale are drawn as its ends: {count}").into())
    }
}
