//! Columns as Arrow's arrays, in the type that they came in or else the narrowest that holds them.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, LargeStringArray, PrimitiveArray, RecordBatch,
    RecordBatchOptions, StringArray,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{ArrowError, DataType, Field, Schema, TimeUnit};
use chrono::{NaiveDate, NaiveTime, Timelike};
use rayon::prelude::*;

use super::cells::per_second;
use crate::graph::{CellType, Interner, widen};
use crate::{Column, Table};

pub(super) fn record_batch(table: &Table) -> Result<RecordBatch, ArrowError> {
    let columns: Vec<_> = table.columns().collect();
    let arrays: Vec<ArrayRef> = columns.par_iter().map(|(_, column)| array(column)).collect();
    let fields =
        columns.iter().zip(&arrays).map(|((name, _), array)| Field::new(*name, array.data_type().clone(), true));
    let options = RecordBatchOptions::new().with_row_count(Some(table.row_count()));
    RecordBatch::try_new_with_options(Arc::new(Schema::new(Vec::from_iter(fields))), arrays, &options)
}

fn array(column: &Column) -> ArrayRef {
    let stated: Option<DataType> = column.file_type().and_then(|name| name.parse().ok());
    let fitting = || -> &[DataType] {
        let has_cells = (0..column.len()).any(|row| column.number(row).is_some());
        // Floats would round an integer that is too long for 64 bits.
        let is_digits =
            |row| column.text(row).is_none_or(|cell| cell.bytes().all(|it| it.is_ascii_digit() || it == b'-'));
        match column.cell_type() {
            CellType::Boolean => &[DataType::Boolean],
            CellType::Text => &[],
            CellType::Integer if has_cells => &[DataType::Int64],
            _ if column.is_single() => &[DataType::Float32],
            _ if has_cells && (0..column.len()).all(is_digits) => &[DataType::UInt64],
            _ => &[DataType::Float64],
        }
    };
    let typed = |data_type: &DataType| of_type(column, data_type);
    stated.as_ref().and_then(typed).or_else(|| fitting().iter().find_map(typed)).unwrap_or_else(|| text(column))
}

/// The column in this type, if every cell fits it.
fn of_type(column: &Column, data_type: &DataType) -> Option<ArrayRef> {
    use DataType::*;
    use TimeUnit::*;
    let integer = |row| column.integer(row).or_else(|| column.text(row)?.parse().ok());
    let single = |row| {
        let number = column.number(row)?;
        Some(number as f32).filter(|&single| f64::from(single) == number || widen(single) == number)
    };
    let duration = |unit| move |row| Some((column.number(row)? * per_second(unit) as f64).round() as i128);
    let moment = |unit| move |row| ticks_since_1970(&column.text(row)?, per_second(unit));
    let time = |unit| move |row| Some(ticks_of_day(column.text(row)?.parse().ok()?, per_second(unit)));
    let digits = |scale| move |row| decimal_digits(&column.text(row)?, scale);
    macro_rules! whole {
        ($type:ty, $cell:expr) => {{
            let cell = $cell;
            primitive::<$type>(column, data_type, |row| cell(row).and_then(|value: i128| value.try_into().ok()))
        }};
    }
    match *data_type {
        Int8 => whole!(Int8Type, integer),
        Int16 => whole!(Int16Type, integer),
        Int32 => whole!(Int32Type, integer),
        Int64 => whole!(Int64Type, integer),
        UInt8 => whole!(UInt8Type, integer),
        UInt16 => whole!(UInt16Type, integer),
        UInt32 => whole!(UInt32Type, integer),
        UInt64 => whole!(UInt64Type, integer),
        Float16 | Float32 => primitive::<Float32Type>(column, &Float32, single),
        Float64 => primitive::<Float64Type>(column, data_type, |row| column.number(row)),
        Decimal32(_, scale) => whole!(Decimal32Type, digits(scale)),
        Decimal64(_, scale) => whole!(Decimal64Type, digits(scale)),
        Decimal128(_, scale) => whole!(Decimal128Type, digits(scale)),
        Date32 => whole!(Date32Type, |row| moment(Second)(row).map(|seconds: i128| seconds / 86_400)),
        Date64 => of_type(column, &Date32),
        // Parquet has no seconds.
        Timestamp(Second, ref zone) => of_type(column, &Timestamp(Millisecond, zone.clone())),
        Timestamp(Millisecond, _) => whole!(TimestampMillisecondType, moment(Millisecond)),
        Timestamp(Microsecond, _) => whole!(TimestampMicrosecondType, moment(Microsecond)),
        Timestamp(Nanosecond, _) => whole!(TimestampNanosecondType, moment(Nanosecond)),
        Time32(Second) => of_type(column, &Time32(Millisecond)),
        Time32(Millisecond) => whole!(Time32MillisecondType, time(Millisecond)),
        Time64(Microsecond) => whole!(Time64MicrosecondType, time(Microsecond)),
        Time64(Nanosecond) => whole!(Time64NanosecondType, time(Nanosecond)),
        Duration(Second) => whole!(DurationSecondType, duration(Second)),
        Duration(Millisecond) => whole!(DurationMillisecondType, duration(Millisecond)),
        Duration(Microsecond) => whole!(DurationMicrosecondType, duration(Microsecond)),
        Duration(Nanosecond) => whole!(DurationNanosecondType, duration(Nanosecond)),
        Boolean if column.cell_type() == CellType::Boolean => {
            Some(Arc::new(BooleanArray::from_iter((0..column.len()).map(|row| Some(column.text(row)? == "true")))))
        }
        Boolean if column.is_numeric() => {
            Some(Arc::new(BooleanArray::from_iter((0..column.len()).map(|row| Some(column.number(row)? != 0.0)))))
        }
        Dictionary(_, ref values) if values.is_string() => categories(column),
        Dictionary(_, ref values) => of_type(column, values),
        Utf8 | LargeUtf8 | Utf8View => Some(text(column)),
        _ => None,
    }
}

/// `cell` gives `None` both where the column has none and where it does not fit.
fn primitive<T: ArrowPrimitiveType>(
    column: &Column,
    data_type: &DataType,
    cell: impl Fn(usize) -> Option<T::Native> + Sync,
) -> Option<ArrayRef> {
    let (mut values, mut is_valid) = (vec![T::Native::default(); column.len()], vec![true; column.len()]);
    values.par_iter_mut().zip(&mut is_valid).enumerate().try_for_each(|(row, (value, is_valid))| match cell(row) {
        Some(cell) => {
            *value = cell;
            Some(())
        }
        None => column.text(row).is_none().then(|| *is_valid = false),
    })?;
    let nulls = is_valid.contains(&false).then(|| NullBuffer::from(is_valid));
    Some(Arc::new(PrimitiveArray::<T>::new(values.into(), nulls).with_data_type(data_type.clone())))
}

fn text(column: &Column) -> ArrayRef {
    let cells = (0..column.len()).map(|row| column.text(row));
    match i32::try_from(column.cells().map(|cell| cell.len()).sum::<usize>()) {
        Ok(_) => Arc::new(StringArray::from_iter(cells)),
        Err(_) => Arc::new(LargeStringArray::from_iter(cells)),
    }
}

fn categories(column: &Column) -> Option<ArrayRef> {
    let mut names = Interner::default();
    let keys: PrimitiveArray<Int32Type> =
        (0..column.len()).map(|row| Some(names.intern(&column.text(row)?) as i32)).collect();
    Some(Arc::new(DictionaryArray::try_new(keys, text(&Column::from_text(names.iter()))).ok()?))
}

fn ticks_of_day(time: NaiveTime, per_second: i64) -> i128 {
    let nanoseconds = i128::from(time.num_seconds_from_midnight()) * 1_000_000_000 + i128::from(time.nanosecond());
    nanoseconds * i128::from(per_second) / 1_000_000_000
}

fn ticks_since_1970(cell: &str, per_second: i64) -> Option<i128> {
    let (date, time) = cell.trim_end_matches('Z').split_once(' ').unwrap_or((cell, "00:00:00"));
    let midnight = date.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN).and_utc().timestamp();
    Some(i128::from(midnight) * i128::from(per_second) + ticks_of_day(time.parse().ok()?, per_second))
}

/// The digits of a number that is spelled with exactly `scale` places.
fn decimal_digits(cell: &str, scale: i8) -> Option<i128> {
    let (whole, fraction) = cell.split_once('.').unwrap_or((cell, ""));
    (usize::try_from(scale) == Ok(fraction.len())).then(|| format!("{whole}{fraction}").parse().ok())?
}
