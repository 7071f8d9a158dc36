//! The checks of arguments that all routines share.

use super::Matrix;
use super::strided::Strided;
use crate::{Error, Result};

/// The argument `a`, which must be square.
pub(super) fn square(a: &Matrix) -> Result<Strided> {
    match a.checked("a")? {
        Strided { shape: [rows, columns], .. } if rows != columns => {
            Err(Error::invalid("a", format!("it is {rows} x {columns} and must be square")))
        }
        a => Ok(a),
    }
}

pub(super) fn require_rows(view: &Strided, rows: usize) -> Result<()> {
    match view.shape {
        [has, columns] if has != rows && columns != 1 => {
            let reason = format!("it is {has} x {columns} after any transposition, and must have {rows} rows");
            Err(Error::invalid(view.name, format!("{reason} to fit the other arguments")))
        }
        [_, columns] => require_shape(view, [rows, columns]),
    }
}

pub(super) fn require_shape(view: &Strided, shape: [usize; 2]) -> Result<()> {
    let reason = match (view.shape, shape) {
        _ if view.shape == shape => return Ok(()),
        ([has, 1], [needs, 1]) => format!("it has {has} elements and must have {needs}"),
        ([rows, columns], [m, n]) => format!("it is {rows} x {columns} and must be {m} x {n}"),
    };
    Err(Error::invalid(view.name, format!("{reason} to fit the other arguments")))
}

pub(super) fn require_apart(output: &Strided, other: &Strided) -> Result<()> {
    if output.overlaps(other) {
        return Err(Error::invalid(output.name, format!("it is written, and shares elements with {}", other.name)));
    }
    Ok(())
}
