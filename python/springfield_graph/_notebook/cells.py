"""Closes a cell's maps when it runs again or is deleted. ipywidgets would keep them, with their data, for good."""

import sys
from collections import defaultdict
from typing import Any

_widgets: defaultdict[str, list[Any]] = defaultdict(list)


def notebook_shell() -> Any:
    """That of a Jupyter kernel. A terminal's shows no widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def close_with_cell(widget: Any) -> bool:
    """Returns whether a cell is running. None is during another widget's callback."""
    if (cell := _request().get("cellId")) is None:
        return False
    events = notebook_shell().events
    if _close_outdated not in events.callbacks["pre_run_cell"]:
        events.register("pre_run_cell", _close_outdated)
    _widgets[cell].append(widget)
    return True


def _request() -> dict[str, Any]:
    """What the notebook has said about the code that runs."""
    shell = notebook_shell()
    return (shell.get_parent() or {}).get("metadata", {}) if hasattr(shell, "get_parent") else {}


def _close_outdated(_info: object) -> None:
    request = _request()
    for cell in [request.get("cellId", ""), *request.get("deletedCells", [])]:
        for widget in _widgets.pop(cell, []):
            widget.close()
