"""When PageRank ends: the rule of the engine's plain iteration."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._catalog import kind_named
from .._errors import UnsolvedError
from .._run import job_of

_SINGLE_ROUNDING = 1e-7
_RATE_WINDOW = 8
_FIRST_VERDICT = 500
"""From this iteration on, a walk without damping fails unless its rate has it converge within `_MOST_UNDAMPED`."""
_MOST_UNDAMPED = 31_000


@dataclass(frozen=True)
class StopRule:
    """PageRank's options. `changes` has the size of each iteration's change so far."""

    damping: float
    tolerance: float
    iterations: int | None
    max_iterations: int

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "StopRule":
        """The catalogue checks the options, and has their defaults."""
        kind = kind_named("pagerank")
        job_of(kind, options, None)
        given = {option["name"]: option["default"] for option in kind.options} | dict(options)
        # Near 1, the scores feel that the engine has the damping in single precision.
        return cls(
            float(np.float32(given["damping"])), given["tolerance"], given["iterations"], given["max_iterations"]
        )

    @property
    def feels_rounding(self) -> bool:
        """Whether the walk can stay so long in one part that the GPU's rounding adds up past the tolerance."""
        return 0 < 10 * max(self.tolerance, _SINGLE_ROUNDING) * (1 - self.damping) < _SINGLE_ROUNDING

    def is_met(self, residual: float, changes: list[float], is_exact: bool) -> bool:
        # The result is in single precision, so there is no need to confirm more.
        tolerance = max(self.tolerance, _SINGLE_ROUNDING / 10) if is_exact else self.tolerance
        if self.damping == 1:
            rate = _rate(changes, _RATE_WINDOW)
            return residual <= _SINGLE_ROUNDING or (
                residual < tolerance / 4 and residual * rate <= 10 * tolerance * (1 - rate)
            )
        # No part of the scores converges more slowly than by the damping, so the second is a bound on the error.
        is_small = residual < min(max(10 * (1 - self.damping), 0.25), 1) * tolerance
        return is_small and residual * self.damping <= 30 * tolerance * (1 - self.damping)

    def require_can_converge(self, residual: float, changes: list[float]) -> None:
        if len(changes) >= self.max_iterations:
            raise UnsolvedError(
                f"pagerank has not converged within `max_iterations` ({self.max_iterations}); raise that, or take the "
                "scores after a set number of iterations (`iterations`)"
            )
        if self.damping < 1 or len(changes) < _FIRST_VERDICT:
            return
        if residual * _rate(changes, _FIRST_VERDICT // 2) ** max(_MOST_UNDAMPED - len(changes), 0) > _SINGLE_ROUNDING:
            raise UnsolvedError(
                "pagerank does not converge: with damping 1.0, the walk goes round in step or spreads too slowly; "
                "lower `damping`"
            )


def _rate(changes: list[float], window: int) -> float:
    """The mean ratio of one change to the one before, up to 1."""
    recent = changes[-window - 1 :]
    return min(recent[-1] / recent[0], 1.0) ** (1 / (len(recent) - 1)) if len(recent) > 1 and recent[0] else 1.0
