//! The BLAS routines as jobs on [`Array`](crate::schedule::Array)s.
//!
//! A job takes its matrices and vectors as inputs, under the names that BLAS gives them, and changes none of them: its
//! output is what the routine would have left in the last.
//!
//! ```
//! use springfield::blas::Gemm;
//! use springfield::prelude::*;
//!
//! let a = Array::matrix(vec![1.0, 2.0, 3.0, 4.0], 2)?;
//! let product = Engine::new().compute(Gemm::default().transpose_b(true), [("a", a.clone()), ("b", a)])?;
//! assert_eq!(product.values(), [5.0, 11.0, 11.0, 25.0]);
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! An input may be another job. A chain of these jobs goes to the device in one submit, and a result marked
//! [`KeepOnDevice`](crate::schedule::KeepOnDevice) never comes to the host:
//!
//! ```
//! use springfield::blas::{Gemm, Spmm};
//! use springfield::prelude::*;
//! use springfield::schedule::KeepOnDevice;
//!
//! let mut engine = Engine::new();
//! let path = engine.spawn(Graph::undirected(3, [(0, 1), (1, 2)])?);
//! let features = engine.spawn(Array::matrix(vec![1.0, 0.0, 0.0, 1.0, 2.0, 0.0], 2)?);
//! let weights = engine.spawn(Array::vector(vec![1.0, 10.0]));
//! let summed = engine.spawn((Spmm::default(), OnGraph(path), Inputs::default().with("b", features), KeepOnDevice));
//! let mixed = engine.spawn((Gemm::default(), Inputs::default().with("a", summed).with("b", weights)));
//! engine.wait(mixed)?;
//! assert_eq!(engine.output::<Array>(mixed)?.values(), [10.0, 3.0, 10.0]);
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! For strides, leading dimensions and updates in place, an [`Algorithm`](crate::schedule::Algorithm) of your own can
//! call [`ops::Blas`](crate::ops::Blas).

mod job;
mod level1;
mod level2;
mod level3;

pub use level1::{Asum, Axpy, Dot, Iamax, Nrm2, Rot, Rotm, Scal};
pub use level2::{Gemv, Ger, Symv, Syr, Syr2, Trmv, Trsv};
pub use level3::{Gemm, Gemmtr, Side, Spmm, Submatrix, Symm, Syr2k, Syrk, Trmm, Trsm};

pub use crate::ops::{Diagonal, Tier, Triangle};
