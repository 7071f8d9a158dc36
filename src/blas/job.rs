//! What all these jobs share: finding their inputs, making their result, and the rest of an [`Algorithm`].
//!
//! [`Algorithm`]: crate::schedule::Algorithm

use crate::gpu::Recording;
use crate::ops::{Blas, Matrix, Vector};
use crate::schedule::{DeviceArray, Plan, Planner};
use crate::{Error, Result};

/// Declares a routine's options. A job runs once and is not steered, so they are set by their builder methods only.
macro_rules! routine {
    ($(#[$meta:meta])* pub struct $($rest:tt)*) => {
        $crate::options::options! {
            @fields pub(super),
            $(#[$meta])*
            #[derive(bevy_ecs::component::Component)]
            pub struct $($rest)*
        }
    };
}

/// Makes an options struct a job. `$plan` makes its plan from the options and the [`Operands`].
macro_rules! job {
    ($job:ident, $name:literal, $inputs:expr, $plan:expr $(, $more:item)?) => {
        impl $crate::describe::Describe for $job {}

        impl $crate::schedule::Algorithm for $job {
            const NAME: &'static str = $name;
            const INPUTS: &'static [&'static str] = &$inputs;
            const CHAINS: bool = true;
            type State = $crate::schedule::DeviceArray;
            type Output = $crate::schedule::Array;

            $($more)?

            fn plan(&self, planner: &$crate::schedule::Planner) -> $crate::Result<$crate::schedule::Plan<Self::State>> {
                let plan: fn(&Self, &$crate::blas::job::Operands) -> $crate::Result<_> = $plan;
                plan(self, &$crate::blas::job::Operands { name: $name, planner })
            }

            fn output(
                &self,
                result: &Self::State,
                readback: &$crate::schedule::Readback,
            ) -> $crate::Result<Self::Output> {
                $crate::schedule::Array::matrix(readback.get(result.buffer())?, result.columns())
            }

            fn host_array(result: &Self::Output) -> Option<Self::Output> {
                Some(result.clone())
            }
        }
    };
}

pub(super) use {job, routine};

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

/// The inputs of a job that is being planned, as matrices and vectors.
pub(super) struct Operands<'a> {
    pub name: &'static str,
    pub planner: &'a Planner,
}

/// A new array for a routine to change, and the work that gives it its first values.
pub(super) struct ResultArray {
    pub array: DeviceArray,
    start: Recording,
}

impl Operands<'_> {
    pub(super) fn blas(&self) -> Blas<'_> {
        Blas::new(self.planner)
    }

    pub(super) fn array(&self, name: &str) -> Result<&DeviceArray> {
        let missing =
            || Error::invalid(name, format!("{} needs this input, and the job has none of that name", self.name));
        self.planner.input(name).map(|input| input.device()).ok_or_else(missing)
    }

    pub(super) fn matrix(&self, name: &str, transposed: bool) -> Result<Matrix> {
        self.array(name).map(|array| transposed_if(array.into(), transposed))
    }

    pub(super) fn vector(&self, name: &str) -> Result<Vector> {
        as_vector(name, self.array(name)?)
    }

    pub(super) fn zeros(&self, [rows, columns]: [usize; 2]) -> Result<ResultArray> {
        let array = DeviceArray::new(self.planner.zeroed(rows.saturating_mul(columns))?, columns)?;
        Ok(ResultArray { array, start: Recording::default() })
    }

    pub(super) fn copy_of(&self, name: &str) -> Result<ResultArray> {
        let input = self.array(name)?;
        let ResultArray { array, .. } = self.zeros([input.rows(), input.columns()])?;
        Ok(ResultArray { start: self.blas().copy(&input.into(), &(&array).into())?, array })
    }

    /// The input `name`, which must be there if `beta` gives it any weight, and otherwise zeros of this shape.
    pub(super) fn copy_or_zeros(&self, name: &str, beta: f32, shape: [usize; 2]) -> Result<ResultArray> {
        match self.planner.input(name) {
            Some(_) => self.copy_of(name),
            None if beta == 0.0 => self.zeros(shape),
            None => Err(Error::invalid(name, format!("beta is {beta}, so {} needs this input", self.name))),
        }
    }
}

impl ResultArray {
    pub(super) fn matrix(&self) -> Matrix {
        (&self.array).into()
    }

    pub(super) fn vector(&self) -> Vector {
        (&self.array).into()
    }

    /// The plan that runs `work`, and has this array as its result.
    pub(super) fn plan(&self, work: Result<Recording>) -> Result<Plan<DeviceArray>> {
        let plan = Plan::new(self.array.clone()).read(self.array.buffer()).provide(self.array.clone());
        let shape = format!("{} x {}", self.array.rows(), self.array.columns());
        Ok(plan.note("result", shape).step(self.start.clone()).step(work?))
    }
}

pub(super) fn transposed_if(matrix: Matrix, transposed: bool) -> Matrix {
    if transposed { matrix.transposed() } else { matrix }
}

/// The argument `name`, which must have one row or one column.
pub(super) fn as_vector(name: &str, array: &DeviceArray) -> Result<Vector> {
    match (array.rows(), array.columns()) {
        (1, _) | (_, 1) => Ok(array.into()),
        (rows, columns) => Err(Error::invalid(name, format!("it is {rows} x {columns} and must be a vector"))),
    }
}
