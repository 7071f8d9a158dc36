//! The dense routines against f64 code, on the cases that Netlib's testers leave out.

mod arguments;
mod calls;
mod chains;
mod gemm;
mod jobs;
mod scenes;
mod sparse;
mod structured;
mod support;
mod tensor_cores;
mod vectors;
