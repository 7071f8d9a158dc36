"""The examples of the manual run as they are written."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples_of(page):
    return "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


@pytest.mark.long
@pytest.mark.parametrize("page", ["networkx", "notebooks", "scanpy"])
def test_those_for_other_libraries_run(page, python):
    done = python(examples_of(f"docs/{page}.md"), MPLBACKEND="agg")
    assert done.returncode == 0, done.stderr


@pytest.mark.long
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, python, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = python(examples_of(page))
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
