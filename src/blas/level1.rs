//! Vectors with vectors. Any array counts as the vector of its elements, row after row.

use super::job::{Operands, job, routine};
use crate::describe::{Describe, JobKind};
use crate::gpu::{Buffer, Recording};
use crate::ops::{Blas, Vector};
use crate::schedule::{Algorithm, Array, DeviceArray, Plan, Planner, Readback};
use crate::{Error, Result};

routine! {
    /// `alpha x + y`, in the shape of `y`.
    pub struct Axpy {
        /// The factor of `x`.
        alpha: f32 = 1.0,
    }
}

job!(Axpy, "axpy", ["x", "y"], |job, inputs| {
    let y = inputs.copy_of("y")?;
    y.plan(inputs.blas().axpy(job.alpha, &inputs.array("x")?.into(), &y.vector()))
});

routine! {
    /// `alpha x`.
    pub struct Scal {
        /// The factor of `x`.
        alpha: f32 = 1.0,
    }
}

job!(Scal, "scal", ["x"], |job, inputs| {
    let x = inputs.copy_of("x")?;
    x.plan(inputs.blas().scal(job.alpha, &x.vector()))
});

routine! {
    /// The sum of `x[i] y[i]`, as an array of one element.
    pub struct Dot {}
}

job!(Dot, "dot", ["x", "y"], |_, inputs| {
    let result = inputs.zeros([1, 1])?;
    result.plan(inputs.blas().dot(&inputs.array("x")?.into(), &inputs.array("y")?.into(), result.array.buffer()))
});

routine! {
    /// The Euclidean length of `x`, as an array of one element.
    pub struct Nrm2 {}
}

job!(Nrm2, "nrm2", ["x"], |_, inputs| {
    let result = inputs.zeros([1, 1])?;
    result.plan(inputs.blas().nrm2(&inputs.array("x")?.into(), result.array.buffer()))
});

routine! {
    /// The sum of `|x[i]|`, as an array of one element.
    pub struct Asum {}
}

job!(Asum, "asum", ["x"], |_, inputs| {
    let result = inputs.zeros([1, 1])?;
    result.plan(inputs.blas().asum(&inputs.array("x")?.into(), result.array.buffer()))
});

routine! {
    /// `cos x + sin y` and `cos y - sin x`, as the two columns of the result.
    pub struct Rot {
        /// The cosine of the angle.
        cos: f32 = 1.0,
        /// The sine of the angle.
        sin: f32 = 0.0,
    }
}

job!(Rot, "rot", ["x", "y"], |job, inputs| { side_by_side(inputs, |blas, x, y| blas.rot(x, y, job.cos, job.sin)) });

routine! {
    /// `h11 x + h12 y` and `h21 x + h22 y`, as the two columns of the result.
    pub struct Rotm {
        /// The share of the old `x` in the new `x`.
        h11: f32 = 1.0,
        /// The share of the old `y` in the new `x`.
        h12: f32 = 0.0,
        /// The share of the old `x` in the new `y`.
        h21: f32 = 0.0,
        /// The share of the old `y` in the new `y`.
        h22: f32 = 1.0,
    }
}

job!(Rotm, "rotm", ["x", "y"], |job, inputs| {
    side_by_side(inputs, |blas, x, y| blas.rotm(x, y, [[job.h11, job.h12], [job.h21, job.h22]]))
});

fn side_by_side(
    inputs: &Operands,
    change: impl FnOnce(Blas, &Vector, &Vector) -> Result<Recording>,
) -> Result<Plan<DeviceArray>> {
    let (x, y) = (Vector::from(inputs.array("x")?), Vector::from(inputs.array("y")?));
    if y.len() != x.len() {
        return Err(Error::invalid("y", format!("it has {} elements and x has {}", y.len(), x.len())));
    }
    let both = inputs.zeros([x.len(), 2])?;
    let [left, right] = [0, 1].map(|column| Vector::new(both.array.buffer(), x.len()).stride(2).offset(column));
    let mut work = inputs.blas().copy(&x, &left)?;
    work.append(&inputs.blas().copy(&y, &right)?);
    work.append(&change(inputs.blas(), &left, &right)?);
    both.plan(Ok(work))
}

routine! {
    /// The index, from 0, of the first element of `x` of the greatest magnitude. A NaN counts as the greatest.
    pub struct Iamax {}
}

impl Describe for Iamax {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        kind.figure("index", |&index| Some(index as f64))
    }
}

impl Algorithm for Iamax {
    const NAME: &'static str = "iamax";
    const INPUTS: &'static [&'static str] = &["x"];
    const CHAINS: bool = true;
    type State = Buffer<u32>;
    type Output = usize;

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u32>>> {
        let x = Vector::from(Operands { name: Self::NAME, planner }.array("x")?);
        if x.is_empty() {
            return Err(Error::invalid("x", "it has no elements"));
        }
        let index = planner.zeroed(1)?;
        Ok(Plan::new(index.clone()).read(&index).step(Blas::new(planner).iamax(&x, &index)?))
    }

    fn output(&self, index: &Buffer<u32>, readback: &Readback) -> Result<usize> {
        Ok(readback.get(index)?[0] as usize)
    }

    /// There is none for an index that an `f32` cannot hold.
    fn host_array(&index: &usize) -> Option<Array> {
        (index as f32 as usize == index).then(|| Array::vector(vec![index as f32]))
    }
}
