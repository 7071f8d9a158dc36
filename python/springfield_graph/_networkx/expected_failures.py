"""Those of networkx's own tests that the backend fails, and why."""

from typing import Any

_OWN_PARTITION = (
    "it expects the partition that networkx's Louvain finds for a seed, and the engine's Leiden finds another"
)
EXPECTED_FAILURES = {
    "test_centrality.py::TestBipartiteCentrality::test_betweenness_centrality": (
        "it compares with ==, and the device adds thirds of a path in single precision"
    ),
    "test_louvain.py::test_karate_club_partition": _OWN_PARTITION,
    "test_louvain.py::test_undirected_selfloops": _OWN_PARTITION,
    "test_louvain.py::test_none_weight_param": _OWN_PARTITION,
    "test_louvain.py::test_multigraph": _OWN_PARTITION,
    "test_louvain.py::test_petersen": _OWN_PARTITION,
}


def on_start_tests(items: list[Any]) -> None:
    """networkx calls this with its tests, when they run against the backend."""
    import pytest

    for item in items:
        if reason := EXPECTED_FAILURES.get(f"{item.path.name}::{item.nodeid.partition('::')[2]}"):
            item.add_marker(pytest.mark.xfail(reason=reason))
