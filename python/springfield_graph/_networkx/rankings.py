"""The four rankings.

networkx stops them early, at a tolerance that grows with the graph, and the engine's own jobs converge. To give
networkx's scores and its failures to converge, these take its steps, with each product on the device.
"""

from collections.abc import Callable, Mapping
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import NxGraph, Rule, implements, in_networkx
from .product import Product

Scores = dict[Any, float]
ByNode = Mapping[Any, float]

_WHOLE_START: dict[str, Rule] = {
    "nstart has other keys than the nodes": lambda call: call.nstart is not None and set(call.nstart) != set(call.G)
}


def _iterate(step: Callable[[Array], Array], scores: Array, limit: float, max_iter: int) -> Array:
    """The first scores that differ from those before them by less than `limit` in all."""
    with np.errstate(all="ignore"):
        for _ in range(max_iter):
            last, scores = scores, step(scores)
            change = np.abs(scores - last).sum()
            if change < limit:
                return scores
            if np.isnan(change):
                break
    raise nx.PowerIterationFailedConvergence(max_iter)


def _vector(G: NxGraph, values: ByNode | None, default: float) -> Array:
    return np.full(len(G), default) if values is None else np.array([values.get(node, 0) for node in G], np.float64)


def _shares(G: NxGraph, values: ByNode | None) -> Array:
    vector = _vector(G, values, 1.0)
    return vector / vector.sum()


def _in_order_of(start: ByNode | None, scores: Scores) -> Scores:
    return scores if start is None else {node: scores[node] for node in start}


@implements()
def pagerank(
    G: NxGraph,
    alpha: float = 0.85,
    personalization: ByNode | None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    weight: Any = "weight",
    dangling: ByNode | None = None,
) -> Scores:
    if _vector(G, personalization, 1.0).sum() == 0:
        raise ZeroDivisionError
    arcs = Arcs.of(G)
    weights, restarts = arcs.weights(weight), _shares(G, personalization)
    exits = restarts if dangling is None else _shares(G, dangling)
    strengths = np.bincount(arcs.sources, None if weights is None else weights.numbers, arcs.count)
    dead_ends, arriving = np.flatnonzero(strengths == 0), Product(arcs, weights)
    per_weight = np.divide(1, strengths, out=np.zeros(arcs.count), where=strengths != 0)

    def step(ranks: Array) -> Array:
        return alpha * (arriving(ranks * per_weight) + ranks[dead_ends].sum() * exits) + (1 - alpha) * restarts

    return arcs.by_node(_iterate(step, _shares(G, nstart), arcs.count * tol, max_iter))


@implements({"only the method power_iteration is offered": lambda call: call.method != "power_iteration"})
def hits(
    G: NxGraph,
    max_iter: int = 100,
    tol: float = 1e-8,
    nstart: ByNode | None = None,
    normalized: bool = True,
    *,
    method: str = "power_iteration",
) -> tuple[Scores, Scores]:
    if nstart is not None and (G.nodes - nstart.keys() or _vector(G, nstart, 1.0).sum() == 0):
        return in_networkx("hits", G, nstart=nstart)
    arcs = Arcs.of(G)
    weights, authorities = arcs.weights("weight"), np.zeros(arcs.count)
    arriving, leaving = Product(arcs, weights), Product(arcs, weights, over_out_edges=True)

    def step(hubs: Array) -> Array:
        nonlocal authorities
        authorities = arriving(hubs)
        hubs = leaving(authorities)
        return hubs / hubs.max()

    hubs = _iterate(step, _shares(G, nstart), tol, max_iter)
    hubs, authorities = (scores / (scores.sum() if normalized else scores.max()) for scores in (hubs, authorities))
    return arcs.by_node(hubs), arcs.by_node(authorities)


@implements(_WHOLE_START)
def eigenvector_centrality(
    G: NxGraph, max_iter: int = 100, tol: float = 1e-6, nstart: ByNode | None = None, weight: Any = None
) -> Scores:
    if nstart is not None and sum(nstart.values()) == 0:
        return in_networkx("eigenvector_centrality", G, nstart=nstart)
    arcs = Arcs.of(G)
    arriving = Product(arcs, arcs.weights(weight or None))

    def step(scores: Array) -> Array:
        scores = scores + arriving(scores)
        return scores / (np.hypot.reduce(scores, initial=0) or 1)

    return _in_order_of(nstart, arcs.by_node(_iterate(step, _shares(G, nstart), arcs.count * tol, max_iter)))


@implements(_WHOLE_START)
def katz_centrality(
    G: NxGraph,
    alpha: float = 0.1,
    beta: Any = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: ByNode | None = None,
    normalized: bool = True,
    weight: Any = None,
) -> Scores:
    try:
        own = np.full(len(G), float(beta))
    except (TypeError, ValueError, AttributeError):
        if set(beta) != set(G):
            return in_networkx("katz_centrality", G, beta=beta)
        own = np.array([beta[node] for node in G], np.float64)
    arcs = Arcs.of(G)
    arriving = Product(arcs, arcs.weights(weight))
    scores = _iterate(
        lambda scores: alpha * arriving(scores) + own, _vector(G, nstart, 0.0), arcs.count * tol, max_iter
    )
    length = np.hypot.reduce(scores, initial=0) if normalized else 1
    return _in_order_of(nstart, arcs.by_node(scores / (length or 1)))
