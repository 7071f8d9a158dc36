//! The native module of `springfield_graph`. It moves arrays and runs the engine; the package gives that a Python face.
//!
//! `springfield_graph/_native.pyi` has its types.

// Proving that wgpu's types are `Sync` goes deeper than the default.
#![recursion_limit = "256"]

mod arrays;
mod catalog;
mod columns;
mod engine;
mod errors;
mod figure;
mod graph;
mod job;
mod matrix;
mod numbers;
mod options;
mod process;
mod shares;
mod vectors;
mod worker;

use pyo3::prelude::*;

/// Runs the `springfield` command, and returns its exit code.
#[pyfunction]
fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| springfield::cli::run_on_arguments(arguments))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        arrays::Array,
        catalog::catalog,
        columns::{Column, arrow_columns},
        engine::{Engine, Residency, adapters, unusable_gpu},
        figure::{Figure, filter},
        graph::Graph,
        job::Job,
        main,
        options::option_defaults,
        shares::{array_values, join_neighbors},
        vectors::{column_medians, read_vectors},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        super::engine::set_driver_variables(module.py())?;
        super::process::at_exit(super::engine::close_all);
        let handler = wrap_pyfunction!(super::process::end_other_threads, module)?;
        module.py().import("atexit")?.call_method1("register", (handler,))?;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
