//! The columns of tables, from NumPy's arrays, lists of text and Arrow's streams, and back.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::types::{Float32Type, Int64Type, UInt64Type};
use arrow_array::{ArrayRef, Float32Array, Float64Array, RecordBatch, RecordBatchReader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;
use springfield::{Error, Result, Table};

use crate::errors::{OrRaise, spell};
use crate::numbers::{Exported, Lent, Numbers};
use crate::worker::{Noted, briefly};

#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Column(pub springfield::Column);

pub type Named<'py> = Vec<(String, PyRef<'py, Column>)>;

pub fn unwrapped(columns: Named) -> Vec<(String, springfield::Column)> {
    columns.into_iter().map(|(name, column)| (name, column.0.clone())).collect()
}

pub fn wrapped<'a>(columns: impl Iterator<Item = (&'a str, &'a springfield::Column)>) -> Vec<(String, Column)> {
    columns.map(|(name, column)| (name.to_owned(), Column(column.clone()))).collect()
}

#[derive(IntoPyObject)]
enum Cells {
    Numbers(Exported),
    Text(Vec<Option<String>>),
}

#[pymethods]
impl Column {
    #[staticmethod]
    fn of_numbers(py: Python, values: Lent, missing: Option<Lent>) -> PyResult<Self> {
        let (values, missing) = (values.numbers(), missing.as_ref().map(Lent::numbers));
        let rows = (0..values.len()).map(|row| missing.is_none_or(|missing| missing.index(row) == 0).then_some(row));
        briefly(py, || {
            Ok(Self(match values {
                Numbers::Bool(flags) => springfield::Column::from_booleans(rows.map(|row| Some(flags[row?] != 0))),
                Numbers::I32(all) => springfield::Column::from_integers(rows.map(|row| Some(i64::from(all[row?])))),
                Numbers::U32(all) => springfield::Column::from_integers(rows.map(|row| Some(i64::from(all[row?])))),
                Numbers::I64(all) => springfield::Column::from_integers(rows.map(|row| Some(all[row?]))),
                Numbers::U64(all) => springfield::Column::from_unsigned(rows.map(|row| Some(all[row?]))),
                Numbers::F32(all) => {
                    floats(Float32Array::from_iter_values(rows.map(|row| row.map_or(f32::NAN, |row| all[row]))))?
                }
                Numbers::F64(all) => {
                    floats(Float64Array::from_iter_values(rows.map(|row| row.map_or(f64::NAN, |row| all[row]))))?
                }
            }))
        })
    }

    /// With `codes`, each row has the text at its code, or none for -1.
    #[staticmethod]
    fn of_text(py: Python, texts: Vec<PyBackedStr>, codes: Option<Lent>) -> PyResult<Self> {
        let codes = codes.as_ref().map(Lent::numbers);
        let text = |code: usize| texts.get(code).map_or("", |text| &**text);
        briefly(py, || {
            Ok(Self(match codes {
                Some(codes) => springfield::Column::from_text((0..codes.len()).map(|row| text(codes.index(row)))),
                None => springfield::Column::from_text(&texts),
            }))
        })
    }

    fn is_numeric(&self) -> bool {
        self.0.is_numeric()
    }

    /// The cells, and which are missing if they are integers or booleans and any is.
    fn cells(&self, py: Python) -> PyResult<(Cells, Option<Exported>)> {
        let (column, rows) = (&self.0, || 0..self.0.len());
        briefly(py, || {
            let batch = Table::new([("values", column.clone())])?.to_arrow()?;
            let array = batch.column(0);
            let missing = array.nulls().map(|nulls| nulls.iter().map(|is_there| u8::from(!is_there)).collect());
            let integer = |row| column.text(row).and_then(|cell| cell.parse().ok()).unwrap_or(0_i64);
            let (values, missing) = if let Some(flags) = array.as_boolean_opt() {
                (flags.values().iter().map(u8::from).collect(), missing)
            } else if let Some(integers) = array.as_primitive_opt::<Int64Type>() {
                (integers.values().to_vec().into(), missing)
            } else if let Some(integers) = array.as_primitive_opt::<UInt64Type>() {
                (integers.values().to_vec().into(), missing)
            } else if array.data_type().is_integer() {
                (rows().map(integer).collect(), missing)
            } else if let Some(singles) = array.as_primitive_opt::<Float32Type>() {
                (singles.iter().map(|cell| cell.unwrap_or(f32::NAN)).collect(), None)
            } else if column.is_numeric() && !array.data_type().is_string() {
                (rows().map(|row| column.number(row).unwrap_or(f64::NAN)).collect(), None)
            } else {
                return Ok((Cells::Text(rows().map(|row| column.text(row).map(String::from)).collect()), None));
            };
            Ok((Cells::Numbers(values), missing))
        })
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The columns of the capsule that `__arrow_c_stream__` gives.
#[pyfunction]
pub fn arrow_columns(py: Python, stream: Stream) -> PyResult<Noted<Vec<(String, Column)>>> {
    let (table, notes) = briefly(py, || Table::from_arrow(stream.0.schema(), stream.batches()?))?;
    Ok((wrapped(table.columns()), notes.iter().map(spell).collect()))
}

/// Arrow's C stream, taken out of its capsule.
pub struct Stream(pub RecordBatchStreamReader);

impl<'py> FromPyObject<'_, 'py> for Stream {
    type Error = PyErr;

    fn extract(capsule: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let stream = capsule.cast::<PyCapsule>()?.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: by Arrow's protocol, a capsule of this name holds a stream. One that is released is left in its place.
        #[expect(unsafe_code)]
        let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) };
        reader.map(Self).map_err(refusal).or_raise(capsule.py())
    }
}

impl Stream {
    pub fn batches(self) -> Result<Vec<RecordBatch>> {
        self.0.map(|batch| batch.map_err(refusal)).collect()
    }
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::invalid("table", format!("its Arrow stream cannot be read: {cause}"))
}

/// By way of Arrow, which keeps the type, so that floats stay floats even where all are whole.
fn floats(array: impl arrow_array::Array + 'static) -> Result<springfield::Column> {
    let (rows, array) = (array.len(), Arc::new(array) as ArrayRef);
    let batch = RecordBatch::try_from_iter([("values", array)]).map_err(refusal)?;
    let (table, _) = Table::from_arrow(batch.schema(), vec![batch])?;
    Ok(table
        .columns()
        .next()
        .map_or_else(|| springfield::Column::from_numbers(vec![f64::NAN; rows]), |(_, column)| column.clone()))
}
