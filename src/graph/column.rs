//! A value for each node or each edge.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::{TextList, plain_integer};
use crate::memory::{ITEMS_PER_TASK, tabulate, task_ranges, zeros};

/// A column of floats, integers, booleans or text, in which any cell may be missing. A clone shares the cells.
///
/// ```
/// use springfield::{Column, Graph};
///
/// let graph = Graph::undirected(2, [(0, 1)])?.with_column("age", Column::from_numbers([34.0, f64::NAN]))?;
/// let ages = graph.column("age").unwrap();
/// assert_eq!((ages.number(0), ages.number(1)), (Some(34.0), None));
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Column(
    pub(super) Arc<Cells>,
    /// The cells that it had before any filter dropped a row.
    Option<Arc<Cells>>,
    Option<FileType>,
);

/// The name of the type that cells had in a file, such as Arrow's `Date32`, in which they are written again.
pub(crate) type FileType = Arc<str>;

pub(super) enum Cells {
    /// NaN is a missing cell. `single` is set when every value fits an `f32`, and so prints with an `f32`'s digits.
    Numbers { values: Vec<f64>, single: bool },
    /// The bits of `u64`s if `unsigned`. `missing` reaches at least as far as the last missing cell.
    Integers { values: Vec<i64>, unsigned: bool, missing: Vec<bool> },
    /// Numbers from a file, with the text that they had there.
    Spelled { values: Vec<f64>, spelling: TextList },
    /// Empty text is a missing cell. `boolean` is set when the cells are declared to be `true` or `false`.
    Text { cells: TextList, boolean: bool },
}

/// The type that a file declares for a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellType {
    Integer,
    Real,
    Boolean,
    Text,
}

impl Column {
    /// Stands for the type of the graph's ids, in a column that holds nodes.
    pub(crate) const IDS: &str = "ids";

    pub(super) fn new(cells: Arc<Cells>) -> Self {
        Self(cells, None, None)
    }

    pub(crate) fn file_type(&self) -> Option<FileType> {
        self.2.clone()
    }

    pub(crate) fn with_file_type(self, file_type: Option<FileType>) -> Self {
        Self(self.0, self.1, file_type)
    }

    /// The column with the type that it gets in a file, where its cells fit that. Scores are floats even if all are 0.
    pub(crate) fn written_as(self, file_type: &str) -> Self {
        self.with_file_type(Some(file_type.into()))
    }

    /// As [`select`](Self::select), but a part remembers its [`whole`](Self::whole).
    pub(super) fn part(&self, rows: &[u32]) -> Self {
        let whole = self.1.clone().or_else(|| (rows.len() < self.len()).then(|| self.0.clone()));
        Self(self.select(rows).0, whole, self.file_type())
    }

    /// The column that filters have cut this one from, by which pictures give groups the same colours in every part.
    pub(crate) fn whole(&self) -> Option<Self> {
        self.1.clone().map(Self::new)
    }

    /// A numeric column. NaN and infinity make a missing cell.
    pub fn from_numbers(values: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let values: Vec<f64> =
            values.into_iter().map(Into::into).map(|value| if value.is_finite() { value } else { f64::NAN }).collect();
        let single = values.iter().all(|&value| value.is_nan() || f64::from(value as f32) == value);
        Self::from_floats(values, single)
    }

    /// Floats that were stored in `single` or double precision.
    pub(crate) fn from_floats(values: Vec<f64>, single: bool) -> Self {
        Self::new(Arc::new(Cells::Numbers { values, single }))
    }

    /// A column of `i64` or `Option<i64>`, which keeps every digit. `None` makes a missing cell.
    pub fn from_integers(values: impl IntoIterator<Item = impl Into<Option<i64>>>) -> Self {
        Self::from_bits(values.into_iter().map(Into::into), false)
    }

    /// As [`from_integers`](Self::from_integers), for `u64`.
    pub fn from_unsigned(values: impl IntoIterator<Item = impl Into<Option<u64>>>) -> Self {
        Self::from_bits(values.into_iter().map(|value| value.into().map(u64::cast_signed)), true)
    }

    fn from_bits(cells: impl Iterator<Item = Option<i64>>, unsigned: bool) -> Self {
        let mut missing = Vec::new();
        let value = |(row, cell): (usize, Option<i64>)| {
            if cell.is_none() {
                missing.resize(row, false);
                missing.push(true);
            }
            cell.unwrap_or(0)
        };
        let values = cells.enumerate().map(value).collect();
        Self::from_integer_parts(values, unsigned, missing)
    }

    /// The bits of `u64`s if `unsigned`. `missing` reaches at least as far as the last missing cell.
    pub(crate) fn from_integer_parts(values: Vec<i64>, unsigned: bool, missing: Vec<bool>) -> Self {
        Self::new(Arc::new(Cells::Integers { values, unsigned, missing }))
    }

    /// The cells and whether they are the bits of `u64`s, if they are stored as integers and none is missing.
    pub(crate) fn full_integers(&self) -> Option<(&[i64], bool)> {
        match &*self.0 {
            Cells::Integers { values, unsigned, missing } if !missing.contains(&true) => Some((values, *unsigned)),
            _ => None,
        }
    }

    /// Whether the cells are floats that single precision holds.
    pub(crate) fn is_single(&self) -> bool {
        matches!(*self.0, Cells::Numbers { single: true, .. })
    }

    /// A column of `bool` or `Option<bool>`, whose cells are the text `true` or `false`. `None` makes a missing cell.
    pub fn from_booleans(values: impl IntoIterator<Item = impl Into<Option<bool>>>) -> Self {
        let cells = values.into_iter().map(|value| value.into().map_or("", |is| if is { "true" } else { "false" }));
        Self::new(Arc::new(Cells::Text { cells: cells.collect(), boolean: true }))
    }

    /// A text column. An empty string makes a missing cell.
    pub fn from_text(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Arc::new(Cells::Text { cells: cells.into_iter().collect(), boolean: false }))
    }

    /// Cells from a file. They are text unless every one fits the declared type or, with none declared, is a number.
    pub(crate) fn from_file(cells: TextList, declared: Option<CellType>) -> Self {
        let number = |cell: &str| match cell {
            "" => Some(f64::NAN),
            // A postcode or a serial number, whose zeros matter.
            _ if declared.is_none() && matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
            _ => parse_number(cell),
        };
        let all_numbers = || {
            let mut values = zeros(cells.len());
            let places = values.par_iter_mut().enumerate().with_min_len(ITEMS_PER_TASK);
            places.try_for_each(|(row, value)| number(cells.get(row)).map(|number| *value = number)).map(|()| values)
        };
        if !matches!(declared, Some(CellType::Text | CellType::Boolean))
            && let Some(values) = all_numbers()
        {
            let prints_back =
                |cell: &str| cell.is_empty() || (cell.len() < 16 && plain_integer(cell.as_bytes()).is_some());
            let is_plain = task_ranges(cells.len()).all(|mut rows| rows.all(|row| prints_back(cells.get(row))));
            return Self::new(Arc::new(match is_plain {
                true => Cells::Numbers { values, single: false },
                false => Cells::Spelled { values, spelling: cells },
            }));
        }
        let boolean =
            declared == Some(CellType::Boolean) && cells.iter().all(|cell| matches!(cell, "" | "true" | "false"));
        Self::new(Arc::new(Cells::Text { cells, boolean }))
    }

    /// A column of the given rows. A row past the end makes a missing cell.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let numbers = || tabulate(rows.len(), |at| self.number(rows[at] as usize).unwrap_or(f64::NAN));
        let texts = || TextList::tabulate(rows.len(), |at| self.text(rows[at] as usize).unwrap_or_default());
        let bits = || rows.iter().map(|&row| self.integer(row as usize).map(|it| it as i64));
        let cells = match *self.0 {
            Cells::Numbers { single, .. } => Arc::new(Cells::Numbers { values: numbers(), single }),
            Cells::Integers { unsigned, .. } => Self::from_bits(bits(), unsigned).0,
            Cells::Spelled { .. } => Arc::new(Cells::Spelled { values: numbers(), spelling: texts() }),
            Cells::Text { boolean, .. } => Arc::new(Cells::Text { cells: texts(), boolean }),
        };
        Self(cells, None, self.file_type())
    }

    /// The narrowest type that holds every cell as [`Column::text`] spells it.
    pub(crate) fn cell_type(&self) -> CellType {
        let whole = match &*self.0 {
            Cells::Text { boolean: true, .. } => return CellType::Boolean,
            Cells::Text { .. } => return CellType::Text,
            Cells::Numbers { values, .. } => values.iter().all(|&value| value.is_nan() || is_whole(value)),
            Cells::Integers { values, unsigned, .. } => !unsigned || values.iter().all(|&value| value >= 0),
            Cells::Spelled { spelling, .. } => {
                spelling.iter().all(|cell| cell.is_empty() || cell.parse::<i64>().is_ok())
            }
        };
        if whole { CellType::Integer } else { CellType::Real }
    }

    /// Whether the cells are numbers.
    pub fn is_numeric(&self) -> bool {
        !matches!(*self.0, Cells::Text { .. })
    }

    /// The number of cells, missing ones included.
    pub fn len(&self) -> usize {
        match &*self.0 {
            Cells::Numbers { values, .. } | Cells::Spelled { values, .. } => values.len(),
            Cells::Integers { values, .. } => values.len(),
            Cells::Text { cells, .. } => cells.len(),
        }
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A cell's number. `None` in a text column, for a missing cell and past the end.
    pub fn number(&self, row: usize) -> Option<f64> {
        match &*self.0 {
            Cells::Numbers { values, .. } | Cells::Spelled { values, .. } => {
                values.get(row).copied().filter(|value| !value.is_nan())
            }
            Cells::Integers { .. } => self.integer(row).map(|value| value as f64),
            Cells::Text { .. } => None,
        }
    }

    /// A cell that is spelled as an integer, with every digit.
    pub(crate) fn integer(&self, row: usize) -> Option<i128> {
        match &*self.0 {
            Cells::Integers { values, unsigned, missing } => {
                let value = *values.get(row).filter(|_| missing.get(row) != Some(&true))?;
                Some(if *unsigned { value.cast_unsigned().into() } else { value.into() })
            }
            Cells::Numbers { .. } => self.number(row).filter(|&it| is_whole(it)).map(|it| (it as i64).into()),
            _ => None,
        }
    }

    /// The number that a cell's text spells, which in single precision has fewer digits than [`Column::number`].
    pub(crate) fn decimal(&self, row: usize) -> Option<f64> {
        self.number(row).map(|value| if self.is_single() { widen(value as f32) } else { value })
    }

    /// Every cell as text, which is empty for a missing one.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        (0..self.len()).map(|row| self.text(row).unwrap_or_default())
    }

    /// A cell as text; a number from a file is spelled as it was there. `None` for a missing cell and past the end.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match &*self.0 {
            Cells::Numbers { single, .. } => self.number(row).map(|value| spell(value, *single).into()),
            Cells::Integers { .. } => self.integer(row).map(|value| value.to_string().into()),
            Cells::Spelled { spelling: cells, .. } | Cells::Text { cells, .. } => {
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

/// The finite number that `text` spells.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Such a number is written with every digit, in either precision.
pub(super) fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < 1e16
}

/// The number that an `f32` prints as: 0.1, and not 0.10000000149.
pub(crate) fn widen(value: f32) -> f64 {
    const POWERS: [f64; 17] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];
    let exact = f64::from(value);
    if value.fract() == 0.0 {
        return exact;
    }
    // Rounding to six digits and then to more is several times as fast as printing and parsing.
    let rounded = |&scale: &f64| ((exact.abs() * scale + 0.5) as u64 as f64 / scale).copysign(exact);
    let scales = POWERS.iter().skip_while(|&scale| exact.abs() * scale < 1e5);
    let shortest = scales.map(rounded).find(|&rounded| rounded as f32 == value);
    shortest.unwrap_or_else(|| value.to_string().parse().unwrap_or(exact))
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

/// `value` with no more than this many significant digits.
pub(crate) fn round_to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_widened_number_is_the_one_that_is_printed() {
        let powers_of_two = (1..255).map(|exponent| exponent << 23);
        for value in (0..u32::MAX).step_by(40_009).chain(powers_of_two).map(f32::from_bits) {
            if value.is_finite() && value.fract() != 0.0 {
                assert_eq!(Ok(widen(value)), value.to_string().parse(), "{value}");
            }
        }
    }
}
