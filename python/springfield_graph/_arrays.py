"""NumPy's arrays as the native module takes them, and telling what an object is without importing its package."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import ArgumentError, ArgumentTypeError

Array = NDArray[Any]

_WIDER = {"b": np.bool_, "i": np.int32, "u": np.uint32, "f": np.float32}


def is_a(value: object, module: str, *classes: str) -> bool:
    """Whether `value` is of one of the classes. An object cannot be of a package that nobody has imported."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name, ()) for name in classes))


def is_sparse(value: object) -> bool:
    return is_a(value, "scipy.sparse", "sparray", "spmatrix")


def numbers(argument: str, values: Any) -> Array:
    """`values` as an aligned, contiguous array of a type that Rust reads. It is copied only if it is not that."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    try:
        array = np.asarray(values)
        if array.dtype == object:
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentTypeError(argument, f"it must hold numbers, in rows of one length: {error}") from None
    if array.dtype.kind not in _WIDER:
        raise ArgumentTypeError(argument, f"it must hold real numbers, not {array.dtype}")
    size = array.dtype.itemsize
    dtype = np.dtype(_WIDER[array.dtype.kind] if size < 4 else f"{array.dtype.kind}{min(size, 8)}")
    return np.require(array, dtype, ["C", "A"])


def matrix(argument: str, values: Any) -> _native.Array:
    """A vector or a matrix in single precision."""
    array = numbers(argument, values)
    if array.ndim not in (1, 2) or array.shape[1:] == (0,):
        raise ArgumentError(argument, f"it must be a vector or a matrix, and has the shape {array.shape}")
    return _native.Array(array, array.shape[1] if array.ndim == 2 else 1)


def whole(value: Any) -> Any:
    """An integer in place of a float that equals one, as a row of a data frame makes of it."""
    return int(value) if isinstance(value, float | np.floating) and float(value).is_integer() else value


def objects(values: Any) -> Array:
    """A vector of any objects, even tuples."""
    return np.fromiter(values, dtype=object, count=len(values))


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
