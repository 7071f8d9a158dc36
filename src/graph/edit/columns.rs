//! Columns through an edit: rows follow their nodes or edges, and some cells get new values.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::graph::cell::Value;
use crate::graph::column::{Cells, is_whole};
use crate::graph::{Cell, Column, IndexMap, Table, TextList};
use crate::{Error, Result};

type NewCell<'a> = (usize, Option<&'a Value>);

struct ColumnChanges<'a> {
    name: &'a str,
    /// The column as it was, or an empty one of the right type.
    column: Column,
    cells: BTreeMap<u32, Option<&'a Value>>,
}

/// The cells to set in a table.
pub(super) struct CellChanges<'a> {
    table: &'a Table,
    columns: Vec<ColumnChanges<'a>>,
}

impl<'a> CellChanges<'a> {
    pub(super) fn new(table: &'a Table) -> Self {
        let unchanged =
            |(name, column): (&'a str, &Column)| ColumnChanges { name, column: column.clone(), cells: BTreeMap::new() };
        Self { table, columns: table.columns().map(unchanged).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.columns.iter().all(|column| column.cells.is_empty())
    }

    pub(super) fn set(&mut self, action: &str, name: &'a str, row: u32, Cell(value): &'a Cell) -> Result<()> {
        match (self.columns.iter_mut().find(|column| column.name == name), value) {
            (Some(known), Some(value)) if known.column.is_numeric() && value.number().is_none() => {
                let reason = format!("the column {name:?} holds numbers, and {:?} is text", value.text());
                return Err(Error::invalid(action, reason));
            }
            (Some(known), _) => _ = known.cells.insert(row, value.as_ref()),
            (None, Some(value)) => {
                self.columns.push(ColumnChanges { name, column: empty_for(value), cells: [(row, Some(value))].into() });
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// The table with its rows moved by `map`. `row_of` says where the cells that were set end up.
    pub(super) fn apply(&self, map: &IndexMap, row_of: &IndexMap) -> Table {
        if map.is_identity() && self.is_empty() {
            return self.table.clone();
        }
        let edit = |ColumnChanges { name, column, cells }: &ColumnChanges| {
            let cells: Vec<_> =
                cells.iter().filter_map(|(&row, &value)| Some((row_of.new(row)? as usize, value))).collect();
            let column = match column.len() == map.old_count() {
                true if map.is_identity() => column.clone(),
                true => carried(column, map),
                false => carried(column, &IndexMap::of_edit(0, &[], map.new_count())),
            };
            (name.to_string(), if cells.is_empty() { column } else { with_cells(&column, &cells) })
        };
        Table(Arc::new(self.columns.par_iter().map(edit).collect()))
    }
}

fn empty_for(value: &Value) -> Column {
    Column::new(Arc::new(match value {
        Value::Number(_) => Cells::Numbers { values: Vec::new(), single: true },
        Value::Integer(_) => Cells::Integers { values: Vec::new(), unsigned: false, missing: Vec::new() },
        _ => Cells::Text { cells: TextList::default(), boolean: matches!(value, Value::Boolean(_)) },
    }))
}

/// The rows that `map` keeps, and then a missing cell for each that it adds.
fn carried(column: &Column, map: &IndexMap) -> Column {
    let texts = |old: &TextList| {
        let mut list = TextList::default();
        map.runs().iter().for_each(|run| list.extend_from(old, run.old_range()));
        map.added().for_each(|_| list.push(""));
        list
    };
    Column::new(Arc::new(match &*column.0 {
        Cells::Numbers { values, single } => Cells::Numbers { values: map.carry(values, f64::NAN), single: *single },
        Cells::Integers { values, unsigned, missing: old } => {
            let mut missing = Vec::with_capacity(map.new_count());
            for run in map.runs() {
                missing.extend_from_slice(&old[(run.old as usize).min(old.len())..run.old_range().end.min(old.len())]);
                missing.resize(run.new_range().end, false);
            }
            missing.resize(map.new_count(), true);
            Cells::Integers { values: map.carry(values, 0), unsigned: *unsigned, missing }
        }
        Cells::Spelled { values, spelling } => {
            Cells::Spelled { values: map.carry(values, f64::NAN), spelling: texts(spelling) }
        }
        Cells::Text { cells, boolean } => Cells::Text { cells: texts(cells), boolean: *boolean },
    }))
}

/// `column` with these cells, which rise by row. Its type widens as far as they need.
fn with_cells(column: &Column, cells: &[NewCell]) -> Column {
    let given = || cells.iter().filter_map(|&(_, value)| value);
    let numbers = |mut values: Vec<f64>| {
        cells.iter().for_each(|&(row, value)| values[row] = value.and_then(Value::number).unwrap_or(f64::NAN));
        values
    };
    let texts = |old: &TextList| {
        let mut list = TextList::default();
        for &(row, value) in cells {
            list.extend_from(old, list.len()..row);
            list.push(&value.map(Value::text).unwrap_or_default());
        }
        list.extend_from(old, list.len()..old.len());
        list
    };
    let fits_float = |value: &Value| !matches!(*value, Value::Integer(integer) if integer.abs() > 1 << 53);
    let fits = |value: &Value, unsigned: bool| {
        integer(value).is_some_and(|it| if unsigned { u64::try_from(it).is_ok() } else { i64::try_from(it).is_ok() })
    };
    Column::new(Arc::new(match &*column.0 {
        Cells::Text { cells, boolean } => {
            let boolean = *boolean && given().all(|value| matches!(&*value.text(), "true" | "false"));
            Cells::Text { cells: texts(cells), boolean }
        }
        Cells::Numbers { values, single } if given().all(fits_float) => {
            let single = *single && given().filter_map(Value::number).all(|it| f64::from(it as f32) == it);
            Cells::Numbers { values: numbers(values.clone()), single }
        }
        &Cells::Integers { ref values, unsigned, ref missing } if given().all(|value| fits(value, unsigned)) => {
            let (mut values, mut missing) = (values.clone(), missing.clone());
            missing.resize(values.len(), false);
            for &(row, value) in cells {
                (values[row], missing[row]) = (value.and_then(integer).unwrap_or(0) as i64, value.is_none());
            }
            Cells::Integers { values, unsigned, missing }
        }
        Cells::Spelled { values, spelling } => {
            Cells::Spelled { values: numbers(values.clone()), spelling: texts(spelling) }
        }
        // Only their spelling holds both fractions and long integers.
        Cells::Numbers { .. } | Cells::Integers { .. } => {
            let values = (0..column.len()).map(|row| column.number(row).unwrap_or(f64::NAN)).collect();
            Cells::Spelled { values: numbers(values), spelling: texts(&column.cells().collect()) }
        }
    }))
}

fn integer(value: &Value) -> Option<i128> {
    match *value {
        Value::Integer(integer) => Some(integer),
        Value::Number(number) => is_whole(number).then_some(number as i128),
        Value::Boolean(_) | Value::Text(_) => None,
    }
}
