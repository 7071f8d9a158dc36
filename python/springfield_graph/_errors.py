"""The package's exceptions, and its notes."""

import os
import sys
import warnings
from collections.abc import Iterable

_FOLDER = os.path.dirname(__file__) + os.sep


class Error(Exception):
    """The base of the package's exceptions. A file that cannot be opened or written is an `OSError`."""


class ArgumentError(Error, ValueError):
    """An argument cannot be used. `argument` is its name."""

    def __init__(self, argument: str, reason: str) -> None:
        super().__init__(argument, reason)
        self.argument = argument
        self.reason = reason

    def __str__(self) -> str:
        return f"invalid {self.argument}: {self.reason}"


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument is unknown, or of the wrong type."""


class FormatError(Error, ValueError):
    """A file or a table is malformed."""


# With the bases the other way round, Dask's pickling of tracebacks fails, and its client gets a plain Exception.
class TooLargeError(MemoryError, Error):
    """The work does not fit the device's memory, or is past a limit of the engine."""


class DeviceError(Error, RuntimeError):
    """There is no adapter, it cannot do this work, or it was lost."""


class UnsolvedError(Error, ArithmeticError):
    """The method does not converge on this input, or has no result for it."""


class ForkError(Error, RuntimeError):
    """This process was forked from one that had used the package."""


class Note(UserWarning):
    """Something was skipped, filled in or decided on weak evidence."""


def warn(notes: Iterable[str]) -> None:
    """Gives each note as a warning about the caller's own line."""
    for note in notes:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_code.co_filename.startswith(_FOLDER):
            level, frame = level + 1, frame.f_back
        warnings.warn(note, Note, stacklevel=level)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about `name`: the nearest of `known`, or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    if nearest:
        return f"did you mean `{nearest[0]}`?"
    return f"choose from {', '.join(f'`{name}`' for name in names)}" if names else "there is none to choose from"


def type_name(value: object) -> str:
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    return kind.__qualname__ if package == "builtins" else f"{package}.{kind.__qualname__}"
