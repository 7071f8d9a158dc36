#!/usr/bin/env python3
"""Runs networkx's own tests against the backend, and reports how many reached the device.

It takes the test files that name one of the backend's functions, or those given as arguments. Other arguments go to pytest.
"""

import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

MOST_EXPECTED_FAILURES = 30
MOST_CALLS = 25
"""Of one function in one test. Some algorithms call one for each of thousands of tiny graphs."""


class Tally:
    """A plugin for pytest."""

    def __init__(self) -> None:
        self.jobs = 0
        self.tests: Counter[str] = Counter()
        self.on_device: Counter[str] = Counter()
        self.declined: Counter[str] = Counter()
        self._reached: set[str] = set()
        self._calls: Counter[str] = Counter()
        self._was_declined = False

    def pytest_collection_finish(self) -> None:
        from springfield_graph import _networkx as backend
        from springfield_graph import _run

        run, can_run = _run.run, backend.can_run

        def counted_run(*args: Any, **options: Any) -> Any:
            result = run(*args, **options)
            self.jobs += 1
            return result

        def noted_can_run(name: str, args: Any, kwargs: Any) -> bool | str:
            self._calls[name] += 1
            is_repeat = self._calls[name] > MOST_CALLS
            answer = f"the test has made {MOST_CALLS} such calls" if is_repeat else can_run(name, args, kwargs)
            if answer is not True:
                self._decline(name, answer)
            return answer

        vars(_run)["run"], vars(backend)["can_run"] = counted_run, noted_can_run
        vars(backend).update({name: self._watched(name, getattr(backend, name)) for name in backend.FUNCTIONS})

    def _watched(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*args: Any, **kwargs: Any) -> Any:
            jobs = self.jobs
            try:
                return function(*args, **kwargs)
            except NotImplementedError as error:
                jobs = self.jobs
                self._decline(name, error)
                raise
            finally:
                self._reached |= {name} if self.jobs > jobs else set()

        return watched

    def _decline(self, name: str, reason: object) -> None:
        self._was_declined = True
        self.declined[f"{name}: {reason}"] += 1

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        self._reached, self._calls, self._was_declined = set(), Counter(), False
        try:
            return (yield)
        finally:
            self.on_device.update(self._reached)
            self.tests["device" if self._reached else "declined" if self._was_declined else "neither"] += 1

    def report(self) -> None:
        print("Calls that were left to networkx:")
        for reason, count in sorted(self.declined.items()):
            print(f"{count:7} {reason}")
        print("Tests in which each function ran on the device:")
        print(", ".join(f"{name} {count}" for name, count in self.on_device.most_common()))
        print(
            f"Of {self.tests.total()} tests, {self.tests['device']} ran on the backend's device, with {self.jobs} jobs. "
            f"In {self.tests['declined']} more it declined, and the rest had no work for it."
        )


def main(arguments: list[str]) -> int:
    os.environ.update(NETWORKX_TEST_BACKEND="springfield", NETWORKX_FALLBACK_TO_NX="True")
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "python"))
    import networkx

    import springfield_graph as sf

    with warnings.catch_warnings(action="ignore", category=sf.Note):
        print(f"networkx {networkx.__version__} on {sf.default_engine().adapter.name}")
    functions, root = networkx.utils.backends.backend_info["springfield"]["functions"], Path(networkx.__file__).parent
    named, tests = re.compile(rf"\b({'|'.join(functions)})\b"), sorted(root.rglob("test_*.py"))
    chosen = [path for path in tests if path.name in arguments]
    files = chosen or [path for path in tests if named.search(path.read_text(encoding="utf-8"))]
    options = [
        "-q",
        "-rxfE",
        "-p",
        "no:cacheprovider",
        "-c",
        os.devnull,
        "--rootdir",
        str(root),
        "--confcutdir",
        str(root),
    ]
    options += [argument for argument in arguments if not argument.endswith(".py")]
    tally = Tally()
    status = pytest.main([*options, *map(str, files)], plugins=[tally])
    tally.report()
    if not chosen and (missed := functions.keys() - tally.on_device.keys()):
        print(f"No test ran these on the device: {', '.join(sorted(missed))}", file=sys.stderr)
        return 1
    from springfield_graph._networkx.expected_failures import EXPECTED_FAILURES

    assert len(EXPECTED_FAILURES) <= MOST_EXPECTED_FAILURES
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
