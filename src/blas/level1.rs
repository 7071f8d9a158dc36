//! Vectors with vectors. Any array counts as the vector of its elements, row after row.

use bevy_ecs::component::Component;

use super::call::{Call, Planned, job};
use crate::gpu::{Buffer, Recording};
use crate::ops::{Blas, Vector};
use crate::options::options;
use crate::schedule::{Algorithm, Array, Plan, Planner, Readback};
use crate::{Error, Result};

options! {
    /// `alpha x + y`, in the shape of `y`.
    #[derive(Component)]
    pub struct Axpy {
        /// The factor of `x`.
        alpha: f32 = 1.0,
    }
}

job!(Axpy, "axpy", ["x", "y"]);

impl Axpy {
    fn call(&self, call: &Call) -> Planned {
        let y = call.copy_of("y")?;
        y.after(call.blas().axpy(self.alpha, &call.array("x")?.into(), &y.vector()))
    }
}

options! {
    /// `alpha x`.
    #[derive(Component)]
    pub struct Scal {
        /// The factor of `x`.
        alpha: f32 = 1.0,
    }
}

job!(Scal, "scal", ["x"]);

impl Scal {
    fn call(&self, call: &Call) -> Planned {
        let x = call.copy_of("x")?;
        x.after(call.blas().scal(self.alpha, &x.vector()))
    }
}

options! {
    /// The sum of `x[i] y[i]`, as an array of one element.
    #[derive(Component)]
    pub struct Dot {}
}

job!(Dot, "dot", ["x", "y"]);

impl Dot {
    fn call(&self, call: &Call) -> Planned {
        let result = call.zeros([1, 1])?;
        result.after(call.blas().dot(&call.array("x")?.into(), &call.array("y")?.into(), result.array.buffer()))
    }
}

options! {
    /// The Euclidean length of `x`, as an array of one element.
    #[derive(Component)]
    pub struct Nrm2 {}
}

job!(Nrm2, "nrm2", ["x"]);

impl Nrm2 {
    fn call(&self, call: &Call) -> Planned {
        let result = call.zeros([1, 1])?;
        result.after(call.blas().nrm2(&call.array("x")?.into(), result.array.buffer()))
    }
}

options! {
    /// The sum of `|x[i]|`, as an array of one element.
    #[derive(Component)]
    pub struct Asum {}
}

job!(Asum, "asum", ["x"]);

impl Asum {
    fn call(&self, call: &Call) -> Planned {
        let result = call.zeros([1, 1])?;
        result.after(call.blas().asum(&call.array("x")?.into(), result.array.buffer()))
    }
}

options! {
    /// `cos x + sin y` and `cos y - sin x`, as the two columns of the result.
    #[derive(Component)]
    pub struct Rot {
        /// The cosine of the angle.
        cos: f32 = 1.0,
        /// The sine of the angle.
        sin: f32 = 0.0,
    }
}

job!(Rot, "rot", ["x", "y"]);

impl Rot {
    fn call(&self, call: &Call) -> Planned {
        side_by_side(call, |blas, x, y| blas.rot(x, y, self.cos, self.sin))
    }
}

options! {
    /// `h11 x + h12 y` and `h21 x + h22 y`, as the two columns of the result.
    #[derive(Component)]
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

job!(Rotm, "rotm", ["x", "y"]);

impl Rotm {
    fn call(&self, call: &Call) -> Planned {
        side_by_side(call, |blas, x, y| blas.rotm(x, y, [[self.h11, self.h12], [self.h21, self.h22]]))
    }
}

fn side_by_side(call: &Call, change: impl FnOnce(Blas, &Vector, &Vector) -> Result<Recording>) -> Planned {
    let (x, y) = (Vector::from(call.array("x")?), Vector::from(call.array("y")?));
    if y.len() != x.len() {
        return Err(Error::invalid("y", format!("it has {} elements and x has {}", y.len(), x.len())));
    }
    let both = call.zeros([x.len(), 2])?;
    let [left, right] = [0, 1].map(|column| Vector::new(both.array.buffer(), x.len()).stride(2).offset(column));
    let mut work = call.blas().copy(&x, &left)?;
    work.append(&call.blas().copy(&y, &right)?);
    work.append(&change(call.blas(), &left, &right)?);
    both.after(Ok(work))
}

options! {
    /// The index, from 0, of the first element of `x` of the greatest magnitude. A NaN counts as the greatest.
    #[derive(Component)]
    pub struct Iamax {}
}

impl Algorithm for Iamax {
    const NAME: &'static str = "iamax";
    const INPUTS: &'static [&'static str] = &["x"];
    const CHAINS: bool = true;
    type State = Buffer<u32>;
    type Output = usize;

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u32>>> {
        let x = Vector::from(Call { name: Self::NAME, planner }.array("x")?);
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
