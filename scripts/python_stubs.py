#!/usr/bin/env python3
"""Prints the types of the Python package's job functions, from the engine's catalogue.

After a change to a job, build the module with scripts/python_module and run:

    scripts/python_stubs.py > python/springfield_graph/jobs.pyi
"""

import json
import sys
import textwrap
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "python"))

from springfield_graph._catalog import Kind, Parameter, kinds

HEADER = '''\
"""Written by scripts/python_stubs.py from the engine's catalogue. Do not edit."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from ._arrays import Array
from ._engine import Engine
from ._graph import GraphLike
from ._neighbors import Neighbors
from ._progress import ProgressOption
from ._results import Result
from ._run import ByNode, Pins
'''


def declaration(parameter: Parameter) -> str:
    default = json.dumps(parameter.default) if isinstance(parameter.default, str) else repr(parameter.default)
    return f"{parameter.name}: {parameter.annotation}" + ("" if parameter.is_required else f" = {default}")


def wrapped(line: str) -> str:
    return textwrap.fill(line, 112, subsequent_indent=" " * 8 if line.startswith(" ") else "")


def stub(kind: Kind) -> str:
    positional = [declaration(it) for it in kind.parameters if it.is_positional]
    keywords = [declaration(it) for it in kind.parameters if not it.is_positional]
    parameters = "".join(f"    {line},\n" for line in [*positional, "*", *keywords])
    lines = map(wrapped, kind.docstring.splitlines())
    doc = textwrap.indent('"""' + "\n".join(lines) + '\n"""', "    ")
    return f"def {kind.name}(\n{parameters}) -> {kind.returns}:\n{doc}\n"


def main() -> None:
    names = "".join(f'    "{name}",\n' for name in sorted(kinds()))
    text = "\n".join([HEADER, f"__all__ = [\n{names}]\n", *map(stub, kinds().values())])
    sys.stdout.buffer.write(text.encode())


if __name__ == "__main__":
    main()
