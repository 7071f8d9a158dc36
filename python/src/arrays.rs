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

/// The mean of each column. A value that is not finite counts as 0, so that the job can still name its row.
#[pyfunction]
pub fn column_means(py: Python, values: Lent, columns: usize) -> PyResult<Vec<f64>> {
    let (values, size) = (values.numbers(), task_size(columns));
    let rows = (values.len() / columns.max(1)).max(1) as f64;
    let sums_from = |first: usize| {
        let mut sums = vec![0.0; columns];
        for (at, column) in (first..values.len().min(first + size)).zip((0..columns).cycle()) {
            sums[column] += Some(values.float(at)).filter(|&value| (value as f32).is_finite()).unwrap_or(0.0);
        }
        sums
    };
    briefly(py, || {
        let parts: Vec<_> = (0..values.len()).into_par_iter().step_by(size).map(sums_from).collect();
        Ok((0..columns).map(|column| parts.iter().map(|sums| sums[column]).sum::<f64>() / rows).collect())
    })
}
