//! A value for each node or each edge.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::TextList;

/// A column of numbers or of text, in which any cell may be missing. A clone shares the cells.
#[derive(Clone)]
pub struct Column(Arc<Cells>);

enum Cells {
    /// NaN is a missing cell. `single` is set when every value fits an `f32`, and so prints with an `f32`'s digits.
    Numbers { values: Vec<f64>, single: bool },
    /// Empty text is a missing cell.
    Text(TextList),
}

impl Column {
    /// A numeric column. NaN and infinity make a missing cell.
    pub fn from_numbers(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let values: Vec<f64> =
            values.into_iter().map(Into::into).map(|value| if value.is_finite() { value } else { f64::NAN }).collect();
        let single = values.iter().all(|&value| value.is_nan() || f64::from(value as f32) == value);
        Self(Arc::new(Cells::Numbers { values, single }))
    }

    /// A text column. An empty string makes a missing cell.
    pub fn from_text(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(Arc::new(Cells::Text(cells.into_iter().collect())))
    }

    /// Whether the cells are numbers.
    pub fn is_numeric(&self) -> bool {
        matches!(*self.0, Cells::Numbers { .. })
    }

    /// The number of cells, missing ones included.
    pub fn len(&self) -> usize {
        match &*self.0 {
            Cells::Numbers { values, .. } => values.len(),
            Cells::Text(cells) => cells.len(),
        }
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A cell's number. `None` in a text column, for a missing cell and past the end.
    pub fn number(&self, row: usize) -> Option<f64> {
        match &*self.0 {
            Cells::Numbers { values, .. } => values.get(row).copied().filter(|value| !value.is_nan()),
            Cells::Text(_) => None,
        }
    }

    /// A cell as text; a number from a file is spelled as it was there. `None` for a missing cell and past the end.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match &*self.0 {
            Cells::Numbers { single, .. } => self.number(row).map(|value| spell(value, *single).into()),
            Cells::Text(cells) => {
                (row < cells.len()).then(|| cells.get(row)).filter(|cell| !cell.is_empty()).map(Into::into)
            }
        }
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Column").field("len", &self.len()).field("numeric", &self.is_numeric()).finish()
    }
}

/// The shortest text that reads back as `value`, at single precision if `single`. Whole numbers keep every digit.
pub(crate) fn spell(value: f64, single: bool) -> String {
    let plain = value == 0.0 || (1e-5..1e16).contains(&value.abs());
    match (plain, single) {
        (true, true) if value.fract() != 0.0 => (value as f32).to_string(),
        (true, _) => value.to_string(),
        (false, true) => format!("{:e}", value as f32),
        (false, false) => format!("{value:e}"),
    }
}
