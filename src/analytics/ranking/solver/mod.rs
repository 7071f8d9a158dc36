//! The scores of a ranking through linear systems: the device solves each roughly in `f32`, and the host checks and
//! corrects the result in `f64`.
//!
//! | file | job |
//! |---|---|
//! | `perron` | an eigenvector as a series of linear systems |
//! | `system` | one linear system, on the host |
//! | `krylov` | a correction to it, on the device |
//! | `multigrid`, `coarsen` | a preconditioner for that, where the matrix is a random walk |
//! | `matrix` | the matrix, on both |

mod coarsen;
mod krylov;
mod matrix;
mod multigrid;
mod perron;
mod system;

pub(super) use krylov::Krylov;
pub(super) use matrix::{Matrix, along_edges, divided, dot, peak, plus, scaled_to_length, scaled_to_sum};
pub(super) use perron::{Perron, Round};
pub(super) use system::System;
