//! The cells of Arrow's arrays, as numbers and as text.

use std::borrow::Cow;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{as_datetime, as_time};
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, TimeUnit};
use chrono::NaiveTime;

use crate::graph::spell;
use crate::io::push;

pub(super) enum Cell<'a> {
    Missing,
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Text(Cow<'a, str>),
}

/// Gives the cell of a row.
pub(super) type Cells<'a> = Box<dyn Fn(usize) -> Cell<'a> + 'a>;

impl<'a> Cell<'a> {
    /// Empty if it is missing.
    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Signed(value) => value.to_string().into(),
            Self::Unsigned(value) => value.to_string().into(),
            Self::Single(value) if !value.is_nan() => spell(value.into(), true).into(),
            Self::Double(value) if !value.is_nan() => spell(value, false).into(),
            Self::Text(text) => text,
            _ => "".into(),
        }
    }

    fn number(&self) -> f64 {
        match *self {
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
            Self::Missing | Self::Text(_) => f64::NAN,
        }
    }
}

/// How many of this unit make a second.
pub(super) fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

pub(super) fn cells(array: &dyn Array) -> Cells<'_> {
    let present = present_cells(array);
    match array.nulls() {
        Some(nulls) => Box::new(move |row| if nulls.is_null(row) { Cell::Missing } else { present(row) }),
        None => present,
    }
}

fn present_cells(array: &dyn Array) -> Cells<'_> {
    use DataType::*;
    use TimeUnit::*;
    macro_rules! each {
        ($typed:expr, $cell:expr) => {{
            let typed = $typed;
            Box::new(move |row| $cell(typed.value(row)))
        }};
    }
    let text = |text| Cell::Text(Cow::Borrowed(text));
    let seconds = |unit: TimeUnit| move |ticks: i64| Cell::Double(ticks as f64 / per_second(unit) as f64);
    match array.data_type() {
        Boolean => each!(array.as_boolean(), |is| text(if is { "true" } else { "false" })),
        Int8 => primitive::<Int8Type>(array, |value| Cell::Signed(value.into())),
        Int16 => primitive::<Int16Type>(array, |value| Cell::Signed(value.into())),
        Int32 => primitive::<Int32Type>(array, |value| Cell::Signed(value.into())),
        Int64 => primitive::<Int64Type>(array, Cell::Signed),
        UInt8 => primitive::<UInt8Type>(array, |value| Cell::Unsigned(value.into())),
        UInt16 => primitive::<UInt16Type>(array, |value| Cell::Unsigned(value.into())),
        UInt32 => primitive::<UInt32Type>(array, |value| Cell::Unsigned(value.into())),
        UInt64 => primitive::<UInt64Type>(array, Cell::Unsigned),
        Float16 => primitive::<Float16Type>(array, |value| Cell::Single(value.to_f32())),
        Float32 => primitive::<Float32Type>(array, Cell::Single),
        Float64 => primitive::<Float64Type>(array, Cell::Double),
        Duration(Second) => primitive::<DurationSecondType>(array, seconds(Second)),
        Duration(Millisecond) => primitive::<DurationMillisecondType>(array, seconds(Millisecond)),
        Duration(Microsecond) => primitive::<DurationMicrosecondType>(array, seconds(Microsecond)),
        Duration(Nanosecond) => primitive::<DurationNanosecondType>(array, seconds(Nanosecond)),
        &Decimal32(_, scale) => primitive::<Decimal32Type>(array, move |digits| decimal(digits.to_string(), scale)),
        &Decimal64(_, scale) => primitive::<Decimal64Type>(array, move |digits| decimal(digits.to_string(), scale)),
        &Decimal128(_, scale) => primitive::<Decimal128Type>(array, move |digits| decimal(digits.to_string(), scale)),
        &Decimal256(_, scale) => primitive::<Decimal256Type>(array, move |digits| decimal(digits.to_string(), scale)),
        Date32 => moments::<Date32Type>(array, false),
        Date64 => moments::<Date64Type>(array, false),
        Timestamp(Second, zone) => moments::<TimestampSecondType>(array, zone.is_some()),
        Timestamp(Millisecond, zone) => moments::<TimestampMillisecondType>(array, zone.is_some()),
        Timestamp(Microsecond, zone) => moments::<TimestampMicrosecondType>(array, zone.is_some()),
        Timestamp(Nanosecond, zone) => moments::<TimestampNanosecondType>(array, zone.is_some()),
        Time32(Second) => times::<Time32SecondType>(array),
        Time32(Millisecond) => times::<Time32MillisecondType>(array),
        Time64(Microsecond) => times::<Time64MicrosecondType>(array),
        Time64(Nanosecond) => times::<Time64NanosecondType>(array),
        Utf8 => each!(array.as_string::<i32>(), text),
        LargeUtf8 => each!(array.as_string::<i64>(), text),
        Utf8View => each!(array.as_string_view(), text),
        Binary => each!(array.as_binary::<i32>(), binary),
        LargeBinary => each!(array.as_binary::<i64>(), binary),
        BinaryView => each!(array.as_binary_view(), binary),
        FixedSizeBinary(16) => each!(array.as_fixed_size_binary(), uuid),
        FixedSizeBinary(_) => each!(array.as_fixed_size_binary(), binary),
        Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let (keys, values) = (cells(dictionary.keys()), cells(dictionary.values()));
            Box::new(move |row| match keys(row) {
                Cell::Signed(key) => values(key as usize),
                Cell::Unsigned(key) => values(key as usize),
                _ => Cell::Missing,
            })
        }
        RunEndEncoded(ends, _) => match ends.data_type() {
            Int16 => runs::<Int16Type>(array),
            Int32 => runs::<Int32Type>(array),
            _ => runs::<Int64Type>(array),
        },
        _ => match Lists::of(array) {
            Some(lists) => json_lists(lists),
            None => Box::new(|_| Cell::Missing),
        },
    }
}

fn primitive<'a, T: ArrowPrimitiveType>(array: &'a dyn Array, cell: impl Fn(T::Native) -> Cell<'a> + 'a) -> Cells<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |row| cell(values[row]))
}

fn runs<T: RunEndIndexType>(array: &dyn Array) -> Cells<'_> {
    let runs = array.as_run::<T>();
    let values = cells(runs.values());
    Box::new(move |row| values(runs.get_physical_index(row)))
}

/// Dates and times as ISO 8601 has them, which sorts as they do. One that has a zone is given in UTC.
fn moments<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, has_zone: bool) -> Cells<'_> {
    primitive::<T>(array, move |ticks| match as_datetime::<T>(ticks.into()) {
        Some(moment) if has_zone => Cell::Text(format!("{moment}Z").into()),
        Some(moment) if moment.time() == NaiveTime::MIN => Cell::Text(moment.date().to_string().into()),
        Some(moment) => Cell::Text(moment.to_string().into()),
        None => Cell::Signed(ticks.into()),
    })
}

fn times<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array) -> Cells<'_> {
    let cell = |ticks: i64| as_time::<T>(ticks).map_or(Cell::Signed(ticks), |time| Cell::Text(time.to_string().into()));
    primitive::<T>(array, move |ticks| cell(ticks.into()))
}

fn decimal<'a>(whole: String, scale: i8) -> Cell<'a> {
    let (sign, digits) = whole.split_at(usize::from(whole.starts_with('-')));
    let places = usize::from(scale.unsigned_abs());
    Cell::Text(match scale {
        1.. => {
            let digits = format!("{digits:0>width$}", width = places + 1);
            let (before, after) = digits.split_at(digits.len() - places);
            format!("{sign}{before}.{after}").into()
        }
        _ if digits == "0" => whole.into(),
        _ => (whole + &"0".repeat(places)).into(),
    })
}

fn hex(mut text: String, bytes: &[u8]) -> String {
    bytes.iter().for_each(|byte| push!(&mut text, "{byte:02x}"));
    text
}

/// Some programs store text as bytes.
fn binary(bytes: &[u8]) -> Cell<'_> {
    let text =
        str::from_utf8(bytes).ok().filter(|text| !text.contains(|it: char| it.is_control() && !it.is_whitespace()));
    Cell::Text(text.map_or_else(|| hex("0x".into(), bytes).into(), Cow::from))
}

fn uuid(bytes: &[u8]) -> Cell<'_> {
    let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(String::new(), &bytes[group]));
    Cell::Text(groups.join("-").into())
}

/// A list's cell is at most this long, as views can repeat one long string any number of times.
const MAX_LIST_BYTES: usize = 1 << 30;

fn json_lists(lists: Lists<'_>) -> Cells<'_> {
    let items = cells(lists.items);
    Box::new(move |row| {
        let mut text = String::new();
        for item in (lists.range)(row) {
            text.push(if text.is_empty() { '[' } else { ',' });
            text += &serde_json::Value::from(items(item).into_text()).to_string();
            if text.len() > MAX_LIST_BYTES {
                break;
            }
        }
        Cell::Text(if text.is_empty() { "[]".into() } else { (text + "]").into() })
    })
}

/// An array of any type of list.
pub(super) struct Lists<'a> {
    pub items: &'a ArrayRef,
    /// The items of a row.
    pub range: Box<dyn Fn(usize) -> Range<usize> + 'a>,
}

impl<'a> Lists<'a> {
    pub(super) fn of(array: &'a dyn Array) -> Option<Self> {
        fn between<'a, T: ArrowNativeType>(items: &'a ArrayRef, ends: &'a [T]) -> Lists<'a> {
            Lists { items, range: Box::new(|row| ends[row].as_usize()..ends[row + 1].as_usize()) }
        }
        fn sized<'a, T: ArrowNativeType>(items: &'a ArrayRef, starts: &'a [T], sizes: &'a [T]) -> Lists<'a> {
            Lists {
                items,
                range: Box::new(|row| starts[row].as_usize()..starts[row].as_usize() + sizes[row].as_usize()),
            }
        }
        let fixed = |lists: &'a arrow_array::FixedSizeListArray| {
            let size = lists.value_length() as usize;
            Self { items: lists.values(), range: Box::new(move |row| row * size..(row + 1) * size) }
        };
        (array.as_fixed_size_list_opt().map(fixed))
            .or_else(|| array.as_list_opt::<i32>().map(|it| between(it.values(), it.value_offsets())))
            .or_else(|| array.as_list_opt::<i64>().map(|it| between(it.values(), it.value_offsets())))
            .or_else(|| {
                array.as_list_view_opt::<i32>().map(|it| sized(it.values(), it.value_offsets(), it.value_sizes()))
            })
            .or_else(|| {
                array.as_list_view_opt::<i64>().map(|it| sized(it.values(), it.value_offsets(), it.value_sizes()))
            })
    }
}

/// Copies the cells if they are plain `T`s and all there, which is several times as fast as going through [`Cells`].
fn copy_plain<T: ArrowPrimitiveType, U>(
    array: &dyn Array,
    first: usize,
    out: &mut [U],
    convert: impl Fn(T::Native) -> U,
) -> bool {
    let Some(array) = array.as_primitive_opt::<T>().filter(|array| array.null_count() == 0) else { return false };
    out.iter_mut().zip(&array.values()[first..]).for_each(|(out, &value)| *out = convert(value));
    true
}

/// Fills `out` with the numbers from row `first` on, and NaN for a missing one.
pub(super) fn copy_floats<T>(array: &dyn Array, first: usize, out: &mut [T], narrow: impl Fn(f64) -> T) {
    if !copy_plain::<Float32Type, T>(array, first, out, |value| narrow(value.into()))
        && !copy_plain::<Float64Type, T>(array, first, out, &narrow)
    {
        let cells = cells(array);
        (first..).zip(out).for_each(|(row, out)| *out = narrow(cells(row).number()));
    }
}

/// Fills `out` with the bits of the integers, and tells `missing` each row that has none.
pub(super) fn copy_integers(array: &dyn Array, out: &mut [i64], mut missing: impl FnMut(usize)) {
    if copy_plain::<Int64Type, _>(array, 0, out, |value| value)
        || copy_plain::<Int32Type, _>(array, 0, out, i64::from)
        || copy_plain::<UInt64Type, _>(array, 0, out, u64::cast_signed)
        || copy_plain::<UInt32Type, _>(array, 0, out, i64::from)
    {
        return;
    }
    let cells = cells(array);
    for (row, out) in out.iter_mut().enumerate() {
        match cells(row) {
            Cell::Signed(value) => *out = value,
            Cell::Unsigned(value) => *out = value.cast_signed(),
            _ => missing(row),
        }
    }
}
