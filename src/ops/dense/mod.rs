//! The BLAS routines, on views of buffers.
//!
//! | files | job |
//! |---|---|
//! | `view`, `strided`, `band` | arguments |
//! | `product`, `tier` | the product that most routines come down to, and its tiles |
//! | `gemm`, `gemv`, `tensor` | its three kernels |
//! | `blas` | the choice among those |
//! | `elementwise`, `fold`, `routines`, `triangular`, `sparse` | the routines |

mod band;
mod blas;
mod elementwise;
mod fold;
mod gemm;
mod gemv;
mod product;
mod routines;
mod sparse;
mod strided;
mod tensor;
mod tier;
mod triangular;
mod view;

pub use band::{Diagonal, Triangle};
pub use blas::Blas;
pub use tier::Tier;
pub use view::{Matrix, Vector};

pub(crate) use tier::Tile;
