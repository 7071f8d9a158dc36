//! What all these jobs share: finding their inputs, making their result, and the rest of an [`Algorithm`].
//!
//! [`Algorithm`]: crate::schedule::Algorithm

use crate::gpu::Recording;
use crate::ops::{Blas, Matrix, Vector};
use crate::schedule::{DeviceArray, Plan, Planner};
use crate::{Error, Result};

/// Makes an options struct a job. Its method `call` gives the work and the array that this leaves.
macro_rules! job {
    ($job:ident, $name:literal, $inputs:expr $(, $more:item)?) => {
        impl $crate::schedule::Algorithm for $job {
            const NAME: &'static str = $name;
            const INPUTS: &'static [&'static str] = &$inputs;
            const CHAINS: bool = true;
            type State = $crate::schedule::DeviceArray;
            type Output = $crate::schedule::Array;

            $($more)?

            fn plan(&self, planner: &$crate::schedule::Planner) -> Result<$crate::schedule::Plan<Self::State>> {
                self.call(&$crate::blas::call::Call { name: $name, planner })
            }

            fn output(&self, result: &Self::State, readback: &$crate::schedule::Readback) -> Result<Self::Output> {
                $crate::schedule::Array::matrix(readback.get(result.buffer())?, result.columns())
            }

            fn host_array(result: &Self::Output) -> Option<Self::Output> {
                Some(result.clone())
            }
        }
    };
}

pub(super) use job;

/// The plan of one of these jobs.
pub(super) type Planned = Result<Plan<DeviceArray>>;

impl From<&DeviceArray> for Matrix {
    fn from(array: &DeviceArray) -> Self {
        Self::row_major(array.buffer(), array.rows(), array.columns())
    }
}

impl From<&DeviceArray> for Vector {
    /// All its elements, row after row.
    fn from(array: &DeviceArray) -> Self {
        Self::new(array.buffer(), array.buffer().len())
    }
}

/// A job that is being planned.
pub(super) struct Call<'a> {
    pub name: &'static str,
    pub planner: &'a Planner,
}

/// A new array for a routine to change, and the work that gives it its first values.
pub(super) struct Target {
    pub array: DeviceArray,
    start: Recording,
}

impl Call<'_> {
    pub(super) fn blas(&self) -> Blas<'_> {
        Blas::new(self.planner)
    }

    pub(super) fn array(&self, name: &str) -> Result<&DeviceArray> {
        let missing =
            || Error::invalid(name, format!("{} needs this input, and the job has none of that name", self.name));
        self.planner.input(name).map(|input| input.device()).ok_or_else(missing)
    }

    pub(super) fn matrix(&self, name: &str, transposed: bool) -> Result<Matrix> {
        self.array(name).map(|array| turned(array.into(), transposed))
    }

    pub(super) fn vector(&self, name: &str) -> Result<Vector> {
        as_vector(name, self.array(name)?)
    }

    pub(super) fn zeros(&self, [rows, columns]: [usize; 2]) -> Result<Target> {
        let array = DeviceArray::new(self.planner.zeroed(rows.saturating_mul(columns))?, columns)?;
        Ok(Target { array, start: Recording::default() })
    }

    pub(super) fn copy_of(&self, name: &str) -> Result<Target> {
        let input = self.array(name)?;
        let Target { array, .. } = self.zeros([input.rows(), input.columns()])?;
        Ok(Target { start: self.blas().copy(&input.into(), &(&array).into())?, array })
    }

    /// The input `name`, which must be there if `beta` gives it any weight, and otherwise zeros of this shape.
    pub(super) fn copy_or_zeros(&self, name: &str, beta: f32, shape: [usize; 2]) -> Result<Target> {
        match self.planner.input(name) {
            Some(_) => self.copy_of(name),
            None if beta == 0.0 => self.zeros(shape),
            None => Err(Error::invalid(name, format!("beta is {beta}, so {} needs this input", self.name))),
        }
    }
}

impl Target {
    pub(super) fn matrix(&self) -> Matrix {
        (&self.array).into()
    }

    pub(super) fn vector(&self) -> Vector {
        (&self.array).into()
    }

    /// The plan that runs `work`, and has this array as its result.
    pub(super) fn after(&self, work: Result<Recording>) -> Planned {
        let plan = Plan::new(self.array.clone()).read(self.array.buffer()).provide(self.array.clone());
        let shape = format!("{} x {}", self.array.rows(), self.array.columns());
        Ok(plan.note("result", shape).step(self.start.clone()).step(work?))
    }
}

pub(super) fn turned(matrix: Matrix, transposed: bool) -> Matrix {
    if transposed { matrix.transposed() } else { matrix }
}

/// The argument `name`, which must have one row or one column.
pub(super) fn as_vector(name: &str, array: &DeviceArray) -> Result<Vector> {
    match (array.rows(), array.columns()) {
        (1, _) | (_, 1) => Ok(array.into()),
        (rows, columns) => Err(Error::invalid(name, format!("it is {rows} x {columns} and must be a vector"))),
    }
}
