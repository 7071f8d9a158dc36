//! The routines under their Fortran names, for Netlib's testers to load with `LD_PRELOAD`.
//!
//! The environment variable `NETLIB_TIER` names the tier. Each call that is not refused logs a line to standard error.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "Fortran finds the routines by name and passes bare addresses")]

mod call;
#[path = "../../blas/calls.rs"]
mod calls;
mod level1;
mod level2;
mod level3;

/// Exports each function under its own name, with the calling convention of C.
macro_rules! export {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) $(-> $result)? $body
    )*};
}

use export;
