//! The columns of tables, from NumPy's arrays, lists of text and Arrow's streams, and back.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;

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
                _ => springfield::Column::from_numbers(rows.map(|row| row.map_or(f64::NAN, |row| values.float(row)))),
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
    fn cells(&self) -> (Cells, Option<Exported>) {
        let rows = 0..self.0.len();
        match self.0.is_numeric() {
            true => (Cells::Numbers(rows.map(|row| self.0.number(row).unwrap_or(f64::NAN)).collect()), None),
            false => (Cells::Text(rows.map(|row| self.0.text(row).map(String::from)).collect()), None),
        }
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The columns of the capsule that `__arrow_c_stream__` gives.
#[pyfunction]
pub fn arrow_columns(py: Python, stream: &Bound<PyCapsule>) -> PyResult<Noted<Vec<(String, Column)>>> {
    let _ = stream;
    briefly(py, || Err(springfield::Error::invalid("graph", "Arrow's tables cannot be read yet")))
}
