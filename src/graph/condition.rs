//! Which rows of a column pass a test.

use std::cmp::Ordering;

use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Column, parse_number};
use crate::error::nearest;
use crate::message::{Message, message};
use crate::{Error, Result};

/// Past this, such as in the ids of tweets, different whole numbers have one value.
const MOST_EXACT: f64 = (1u64 << 53) as f64;

/// How a cell stands to the value of a [`Filter::Compare`](super::Filter::Compare).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

impl Comparison {
    fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::AtLeast => order.is_ge(),
            Self::Above => order.is_gt(),
        }
    }
}

/// Lets a scene write `value: 2020` as well as `value: "2020-06"`.
pub(super) fn number_or_text<'a, D: Deserializer<'a>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a number, or a date in double quotes")]
    enum Value {
        Whole(i64),
        Number(f64),
        Text(String),
    }
    Ok(match Value::deserialize(deserializer)? {
        Value::Whole(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => text,
    })
}

pub(super) fn matching_rows(column: &Column, values: &[String]) -> Vec<bool> {
    let numbers = values.iter().filter_map(|value| parse_number(value));
    let numbers: Vec<f64> = numbers.filter(|number| number.abs() < MOST_EXACT).collect();
    let matches = |row| {
        let text = column.text(row).unwrap_or_default();
        values.iter().any(|value| *value == text) || column.number(row).is_some_and(|number| numbers.contains(&number))
    };
    (0..column.len()).into_par_iter().map(matches).collect()
}

/// For `values` that match no row, which is more often a slip than an answer.
pub(super) fn note_on_absent(name: &str, column: &Column, values: &[String]) -> Option<Message> {
    let value = values.first().filter(|value| !value.is_empty() && !column.is_empty())?;
    let near = nearest(value, column.cells().take(10_000)).filter(|_| !column.is_numeric());
    let guess = near.map(|near| format!("; did you mean {near:?}?")).unwrap_or_default();
    Some(message!("no cell of {name:?} is {value:?}{guess}"))
}

/// A cell's number, also where one `n/a` has made its column text.
fn number(column: &Column, row: usize) -> Option<f64> {
    column.decimal(row).or_else(|| parse_number(&column.text(row)?))
}

/// Whether it starts as `2020-06` does, so that its order as text is that of time.
fn is_date(text: &str) -> bool {
    let (year, month) = text.as_bytes().split_at_checked(4).unwrap_or_default();
    year.iter().all(u8::is_ascii_digit) && matches!(month, [b'-', b'0' | b'1', b'0'..=b'9', ..])
}

/// What gives the cells of a column an order. A cell of another kind counts as missing.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Numbers,
    Dates,
}

fn scale_of(filter: &str, name: &str, column: &Column) -> Result<Scale> {
    let mut cells = (0..if column.is_numeric() { 0 } else { column.len() }).filter_map(|row| column.text(row));
    if cells.clone().any(|cell| is_date(&cell)) {
        return Ok(Scale::Dates);
    }
    match cells.clone().next() {
        Some(first) if !cells.any(|cell| parse_number(&cell).is_some()) => Err(Error::invalid(
            filter,
            format!("{name:?} holds text such as {first:?}; only numbers, and dates like 2020-06-30, have an order"),
        )),
        _ => Ok(Scale::Numbers),
    }
}

/// A date is compared as far as `value` goes, so every day of 2020 is at most `2020`.
pub(super) fn comparing_rows(name: &str, column: &Column, is: Comparison, value: &str) -> Result<Vec<bool>> {
    let (filter, rows) = ("comparison", (0..column.len()).into_par_iter());
    let passes = |order: Option<Ordering>| order.is_some_and(|order| is.holds(order));
    let is_year = value.len() == 4 && value.bytes().all(|byte| byte.is_ascii_digit());
    match (scale_of(filter, name, column)?, parse_number(value)) {
        (Scale::Numbers, Some(bound)) => {
            let whole = value.parse::<i128>().ok().filter(|_| bound.abs() >= MOST_EXACT);
            let exactly = |row| whole.and_then(|whole| Some(column.text(row)?.parse::<i128>().ok()?.cmp(&whole)));
            Ok(rows.map(|row| passes(exactly(row).or_else(|| number(column, row)?.partial_cmp(&bound)))).collect())
        }
        (Scale::Dates, _) if is_year || is_date(value) => {
            // A time follows its date after a space or a T.
            let letters = |text: &str| text.replacen('T', " ", 1).into_bytes();
            let bound = letters(value);
            let order = |cell: &str| letters(cell).iter().take(bound.len()).cmp(&bound);
            Ok(rows.map(|row| passes(column.text(row).filter(|it| is_date(it)).map(|it| order(&it)))).collect())
        }
        (Scale::Numbers, None) => Err(Error::invalid(filter, format!("{name:?} holds numbers, and {value:?} is none"))),
        (Scale::Dates, _) => {
            Err(Error::invalid(filter, format!("{name:?} holds dates; write {value:?} as 2020, 2020-06 or 2020-06-30")))
        }
    }
}

/// The `count` rows of greatest value, of equal ones the earlier. Also says how many that tie with the last are left out.
pub(super) fn top_rows(name: &str, column: &Column, count: usize) -> Result<(Vec<bool>, usize)> {
    let rows = 0..column.len();
    Ok(match scale_of("top filter", name, column)? {
        Scale::Numbers => greatest(rows.map(|row| column.number(row).or_else(|| number(column, row))).collect(), count),
        Scale::Dates => greatest(rows.map(|row| column.text(row).filter(|cell| is_date(cell))).collect(), count),
    })
}

/// No value is NaN.
fn greatest<T: PartialOrd>(values: Vec<Option<T>>, count: usize) -> (Vec<bool>, usize) {
    let mut rows: Vec<usize> = (0..values.len()).filter(|&row| values[row].is_some()).collect();
    let (count, mut ties) = (count.min(rows.len()), 0);
    if count > 0 {
        let order =
            |&a: &usize, &b: &usize| values[b].partial_cmp(&values[a]).unwrap_or(Ordering::Equal).then(a.cmp(&b));
        let (_, last, rest) = rows.select_nth_unstable_by(count - 1, order);
        ties = rest.iter().filter(|&&row| values[row] == values[*last]).count();
    }
    let mut keep = vec![false; values.len()];
    rows[..count].iter().for_each(|&row| keep[row] = true);
    (keep, ties)
}
