"""Telling how far long work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ._errors import ArgumentTypeError, type_name

_QUIET_SECONDS = 1.0
_BAR = 24

Report = Callable[[str, int, int, int, float | None], object]


class Progress(NamedTuple):
    """How far a job has come. A function given as `progress` gets one about 20 times a second."""

    job: str
    phase: int
    """Counted from 0. Most jobs have one."""
    iteration: int
    """Those that this phase has completed."""
    limit: int
    """The iteration at which this phase ends at the latest, or 0 until it runs."""
    share_done: float | None
    """From 0 to 1, for a job whose iterations do not tell."""
    seconds: float

    def __str__(self) -> str:
        name = f"{self.job}, phase {self.phase + 1}" if self.phase else self.job
        if self.share_done is not None:
            share, count = self.share_done, f"{self.share_done:.1%} done"
        elif 1 < self.limit < 1_000_000:
            share, count = self.iteration / self.limit, f"iteration {self.iteration} of at most {self.limit}"
        else:
            count = f"iteration {self.iteration}, " if self.iteration else ""
            return f"{name}: {count}{self.seconds:.0f} s"
        return f"{name} [{'#' * round(share * _BAR):{_BAR}}] {count}, {self.seconds:.0f} s"


ProgressOption = bool | Callable[[Progress], object] | None


class _Line:
    """One line on standard error, written over and over, and cleared at the end."""

    def __init__(self, is_forced: bool) -> None:
        self._is_forced, self._shown = is_forced, ""
        self._due = 0.0 if is_forced else _QUIET_SECONDS

    def __call__(self, progress: Progress) -> None:
        if progress.seconds >= self._due and (self._is_forced or _is_watched()):
            self._due = progress.seconds + 0.2
            self.show(str(progress))

    def show(self, text: str) -> None:
        if text != self._shown and sys.stderr is not None:
            sys.stderr.write(f"\r{text:{len(self._shown)}}" + ("" if text else "\r"))
            sys.stderr.flush()
            self._shown = text


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    stream = sys.stderr
    return type(stream).__module__.startswith("ipykernel") or (stream is not None and stream.isatty())


@contextmanager
def reporting(progress: ProgressOption) -> Iterator[Report | None]:
    """What the native module calls while it waits."""
    if progress is False:
        yield None
        return
    if not callable(progress) and progress not in (None, True):
        raise ArgumentTypeError("progress", f"it takes True, False or a function, not {type_name(progress)}")
    line, start = _Line(is_forced=progress is True), time.monotonic()
    tell = progress if callable(progress) else line

    def report(job: str, phase: int, iteration: int, limit: int, share_done: float | None) -> object:
        return tell(Progress(job, phase, iteration, limit, share_done, time.monotonic() - start))

    try:
        yield report
    finally:
        line.show("")
