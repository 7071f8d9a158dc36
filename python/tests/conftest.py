"""The tests use the package in the source tree, with the module that scripts/python_module puts there."""

import os
import signal
import subprocess
import sys
import textwrap
import warnings
from importlib.util import find_spec
from pathlib import Path

import pytest

import springfield_graph as sf

if find_spec("springfield_graph._native") is None:
    raise pytest.UsageError("the package has no native module yet; run scripts/python_module")

# A process that a shell starts in the background ignores Ctrl-C, which some tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def engine():
    """The default engine, opened here so that its note on a software driver falls into no test."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sf.Note)
        return sf.default_engine()


@pytest.fixture
def python():
    """Runs a program in a new interpreter that has the same package, and returns the finished process."""

    def run(program, **variables):
        path = os.pathsep.join([str(Path(sf.__file__).parent.parent), *filter(None, [os.getenv("PYTHONPATH")])])
        command = [sys.executable, "-c", textwrap.dedent(program)]
        environment = os.environ | {"PYTHONPATH": path} | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300, check=False)

    return run
