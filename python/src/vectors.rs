//! The vectors in a file or a table, with a node for each.

use std::path::PathBuf;

use arrow_array::RecordBatchReader;
use pyo3::prelude::*;
use springfield::io::{self, ReadOptions, Vectors};
use springfield::{Result, Table};

use crate::arrays::Array;
use crate::columns::{Named, Stream, unwrapped};
use crate::errors::OrRaise;
use crate::graph::Graph;
use crate::numbers::Lent;
use crate::options;
use crate::worker::{Noted, Watch, abandonable, briefly};

#[derive(FromPyObject)]
pub enum Source<'py> {
    File(PathBuf),
    Columns(Named<'py>),
    Stream(Bound<'py, PyAny>),
}

/// The vectors, their nodes, and what has been subtracted from each.
type Parts = (Array, Graph, Option<Vec<f64>>);

/// `center` subtracts the median from values that have more digits than single precision.
#[pyfunction]
pub fn read_vectors(py: Python, source: Source, options: &str, center: bool) -> PyResult<Noted<Parts>> {
    let options: ReadOptions = options::parse(options).or_raise(py)?;
    let (schema, batches) = match source {
        Source::File(path) => {
            return abandonable(py, move |watch| parts(io::read_vectors(path, &options, center)?, watch));
        }
        Source::Columns(columns) => {
            let columns = unwrapped(columns);
            briefly(py, || Table::new(columns)?.to_arrow().map(|batch| (batch.schema(), vec![batch])))?
        }
        Source::Stream(capsule) => {
            let stream: Stream = capsule.extract()?;
            briefly(py, || Ok((stream.0.schema(), stream.batches()?)))?
        }
    };
    // The batches are the caller's memory, which may need Python to be freed.
    let watch = Watch::default();
    let found = briefly(py, || parts(Vectors::from_arrow(schema, batches, &options, center)?, &watch))?;
    Ok((found, watch.take_notes()))
}

fn parts(Vectors { values, dimensions, origin, nodes, notes, .. }: Vectors, watch: &Watch) -> Result<Parts> {
    notes.iter().for_each(|note| watch.note(note));
    Ok((Array(springfield::schedule::Array::matrix(values, dimensions)?), Graph(nodes), origin))
}

/// What `read_vectors` would subtract from this matrix.
#[pyfunction]
pub fn column_medians(py: Python, values: Lent, columns: usize) -> PyResult<Vec<f64>> {
    let values = values.numbers();
    briefly(py, || {
        io::column_medians([values.len() / columns.max(1), columns], |row, out| {
            out.iter_mut().zip(row * columns..).for_each(|(out, at)| *out = values.float(at));
            Ok(())
        })
    })
}
