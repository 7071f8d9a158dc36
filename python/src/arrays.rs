//! The matrices that jobs take.

use pyo3::prelude::*;
use rayon::prelude::*;

use crate::numbers::{Lent, Numbers};
use crate::worker::briefly;

const VALUES_PER_TASK: usize = 1 << 16;

/// A copy of a matrix in single precision.
#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Array(pub springfield::schedule::Array);

#[pymethods]
impl Array {
    /// `origin` is taken from each row before that is narrowed.
    #[new]
    #[pyo3(signature = (values, columns, origin=None))]
    fn new(py: Python, values: Lent, columns: usize, origin: Option<Vec<f64>>) -> PyResult<Self> {
        let values = values.numbers();
        briefly(py, || {
            let mut narrow = vec![0.0; values.len()];
            let size = task_size(columns);
            narrow.par_chunks_mut(size).enumerate().for_each(|(task, part)| match (values, &origin) {
                (Numbers::F32(values), None) => part.copy_from_slice(&values[task * size..][..part.len()]),
                (_, origin) => {
                    let offsets = origin.as_deref().unwrap_or(&[0.0]).iter().cycle();
                    for ((slot, at), offset) in part.iter_mut().zip(task * size..).zip(offsets) {
                        *slot = (values.float(at) - offset) as f32;
                    }
                }
            });
            springfield::schedule::Array::matrix(narrow, columns).map(Self)
        })
    }
}

/// Whole rows.
fn task_size(columns: usize) -> usize {
    VALUES_PER_TASK.next_multiple_of(columns.max(1))
}
