"""Components and communities."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import NxGraph, Rule, decline_if, implements, run

Group = set[Any]

_PLAIN_MODULARITY: dict[str, Rule] = {
    "the engine's modularity ignores direction": lambda call: call.G.is_directed(),
    "the engine has no max_level": lambda call: call.max_level is not None,
}


def _labels(G: NxGraph, job: str) -> Array:
    return np.asarray(run(job, Arcs.of(G).on_device()))


def _count(G: NxGraph, job: str) -> int:
    return int(_labels(G, job).max()) + 1


def _sets(arcs: Arcs, labels: Array, order: Array | None = None) -> Iterator[Group]:
    """The groups, in the `order` of their labels or else in that of their first nodes."""
    members = np.argsort(labels, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(labels))])
    order = np.argsort(members[starts[:-1]]) if order is None else order
    nodes, bounds = arcs.nodes[members].tolist(), list(pairwise(starts.tolist()))
    return (set(nodes[slice(*bounds[label])]) for label in order.tolist())


def _finishing_order(arcs: Arcs, labels: Array) -> Array | None:
    """The strong components in the order in which a depth-first search leaves them, as networkx lists them."""
    if (labels[arcs.sources] == labels[arcs.targets]).all():
        return None
    starts, targets = np.searchsorted(arcs.sources, np.arange(arcs.count + 1)).tolist(), arcs.targets.tolist()
    is_new, finished = [True] * arcs.count, []
    path = [(-1, iter(range(arcs.count)))]
    while path:
        for node in path[-1][1]:
            if is_new[node]:
                is_new[node] = False
                path.append((node, iter(targets[starts[node] : starts[node + 1]])))
                break
        else:
            finished.append(path.pop()[0])
    last_finish = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(last_finish, labels[finished[:-1]], np.arange(arcs.count))
    return np.argsort(last_finish)


@implements()
def connected_components(G: NxGraph) -> Iterator[Group]:
    return _sets(Arcs.of(G), _labels(G, "components"))


@implements()
def number_connected_components(G: NxGraph) -> int:
    return _count(G, "components")


@implements()
def is_connected(G: NxGraph) -> bool:
    return _count(G, "components") == 1


@implements(nodes=("n",))
def node_connected_component(G: NxGraph, n: Any) -> Group:
    arcs, labels = Arcs.of(G), _labels(G, "components")
    return set(arcs.nodes[labels == labels[arcs.index(n)]].tolist())


@implements()
def weakly_connected_components(G: NxGraph) -> Iterator[Group]:
    return connected_components(G)


@implements()
def number_weakly_connected_components(G: NxGraph) -> int:
    return number_connected_components(G)


@implements()
def is_weakly_connected(G: NxGraph) -> bool:
    return is_connected(G)


@implements()
def strongly_connected_components(G: NxGraph) -> Iterator[Group]:
    arcs, labels = Arcs.of(G), _labels(G, "strong_components")
    return _sets(arcs, labels, _finishing_order(arcs, labels))


@implements()
def number_strongly_connected_components(G: NxGraph) -> int:
    return _count(G, "strong_components")


@implements()
def is_strongly_connected(G: NxGraph) -> bool:
    return _count(G, "strong_components") == 1


def _communities(G: NxGraph, weight: Any, resolution: float, seed: Random | None) -> list[Group]:
    arcs = Arcs.of(G)
    graph, random = arcs.on_device(arcs.weights(weight), "strengths"), seed or Random()
    decline_if(graph.weights is not None and not graph.weights.any(), "all weights are 0")
    labels = run("communities", graph, resolution=resolution, seed=random.randrange(2**31))
    return list(_sets(arcs, np.asarray(labels)))


@implements(
    _PLAIN_MODULARITY
    | {
        'the engine has only metric="modularity"': lambda call: call.metric != "modularity",
        "the engine has no theta": lambda call: call.theta != 0.01,
    }
)
def leiden_communities(
    G: NxGraph,
    *,
    weight: Any = "weight",
    resolution: float = 1.0,
    max_level: int | None = None,
    seed: Random | None = None,
    metric: str = "cpm",
    theta: float = 0.01,
) -> list[Group]:
    return _communities(G, weight, resolution, seed)


@implements(_PLAIN_MODULARITY | {"the engine has no threshold to stop early at": lambda call: call.threshold > 1e-7})
def louvain_communities(
    G: NxGraph,
    weight: Any = "weight",
    resolution: float = 1,
    threshold: float = 1e-7,
    max_level: int | None = None,
    seed: Random | None = None,
) -> list[Group]:
    return _communities(G, weight, resolution, seed)
