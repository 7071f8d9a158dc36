"""Centralities of degree and of distance."""

from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np

from .._arrays import Array
from .._results import Result
from .arcs import Arcs
from .calls import NxGraph, decline_if, implements, in_networkx, run
from .paths import dijkstra_lengths
from .searches import distances_from
from .weights import Weights

Scores = dict[Any, float]
_SUM_BITS = 44


def _degree_shares(G: NxGraph, column: str) -> Scores:
    if len(G) == 1:
        return dict.fromkeys(G, 1)
    arcs = Arcs.of(G)
    return arcs.by_node(run("degree", arcs.on_device()).columns[column] * (1 / (arcs.count - 1)))


@implements()
def degree_centrality(G: NxGraph) -> Scores:
    return _degree_shares(G, "degree")


@implements()
def in_degree_centrality(G: NxGraph) -> Scores:
    return _degree_shares(G, "in_degree")


@implements()
def out_degree_centrality(G: NxGraph) -> Scores:
    return _degree_shares(G, "out_degree")


def _marks(arcs: Arcs, nodes: Iterable[Any] | None) -> Array:
    """1 for each of `nodes`, or for all."""
    return np.ones(arcs.count, np.int64) if nodes is None else np.bincount(arcs.indices(nodes), minlength=arcs.count)


def _search(job: str, arcs: Arcs, lengths: Weights | None, sources: Array, **options: Any) -> Result:
    """One share of one is the whole result, with all its digits."""
    return run(job, arcs.on_device(lengths), sources=sources, shares=1, **options)


def _ties_as_in_networkx(lengths: Weights, edges: Array) -> bool:
    """The engine ties 0.1 + 0.2 with 0.3, and networkx does not. They agree if sums are exact, or if none tie."""
    values = lengths.numbers[edges]
    binary = values * 1024
    if (binary == np.rint(binary)).all():
        return lengths.are_whole or binary.sum() < 1e9
    # Among lengths that all differ, a tie takes three that are short decimals or their inverses.
    return len(np.unique(values)) == len(values) and int((_are_short(values) | _are_short(1 / values)).sum()) < 3


def _are_short(values: Array) -> Array:
    digits = values * 10 ** (7 - np.floor(np.log10(values)))
    return np.isclose(digits, np.rint(digits), rtol=1e-15, atol=0)


@implements({"endpoints count only in an undirected graph": lambda call: call.endpoints and call.G.is_directed()})
def betweenness_centrality(
    G: NxGraph,
    k: int | None = None,
    normalized: bool = True,
    weight: Any = None,
    endpoints: bool = False,
    seed: Random | None = None,
) -> Scores:
    if k == 0 or len(G) == 1:
        return in_networkx("betweenness_centrality", G, k, normalized, weight, endpoints, seed)
    arcs = Arcs.of(G)
    if lengths := arcs.lengths(weight):
        decline_if(lengths.least <= 0, "some weights are 0 or negative")
        decline_if(not _ties_as_in_networkx(lengths, arcs.edges), "rounding decides which paths of these weights tie")
    sources = _marks(arcs, None if k in (None, len(G)) else (seed or Random()).sample(list(G), k))
    others, ends = sources.sum() - sources, 1 if arcs.is_directed else 2
    estimates = np.asarray(_search("betweenness", arcs, lengths, sources, normalized=False))
    # Undoing the engine's scale leaves noise in the last bits, without which whole counts of paths are exact.
    fractions, exponents = np.frexp(estimates * others * ends / (arcs.count - 1))
    paths = np.ldexp(np.rint(np.ldexp(fractions, _SUM_BITS)), exponents - _SUM_BITS)
    if endpoints:
        labels = np.asarray(run("components", arcs.on_device()))
        paths += sources * (np.bincount(labels)[labels] - 1) + np.bincount(labels, sources)[labels] - sources
    targets, searches = (arcs.count, sources.sum()) if endpoints else (arcs.count - 1, others)
    if targets < 2:
        return arcs.by_node(paths)
    searches = np.where(searches > 0, searches, np.nan)
    return arcs.by_node(paths * (1 / (searches * (targets - 1)) if normalized else targets / (searches * ends)))


@implements({"the distances are given in sp": lambda call: call.sp is not None})
def closeness_centrality(
    G: NxGraph, u: Any = None, distance: Any = None, wf_improved: bool = True, *, sp: Any = None
) -> Scores | float:
    if u is not None and u not in G:
        return in_networkx("closeness_centrality", G, u, distance)
    arcs = Arcs.of(G)
    lengths = dijkstra_lengths(arcs, distance)
    others = max(arcs.count - 1, 1)
    if u is None:
        means = _search("closeness", arcs, lengths, _marks(arcs, None)).columns
        reach, totals = np.rint(means["reach"] * others), means["farness"] * others
        totals = np.rint(totals) if lengths is None or lengths.are_whole else totals
    else:
        distances = distances_from(arcs, lengths, arcs.index(u), reverse=True)
        found = distances[np.isfinite(distances)]
        reach, totals = np.array([[len(found) - 1], [found.sum()]])
    scores = np.divide(reach, totals, out=np.zeros(len(reach)), where=totals > 0)
    scores *= reach / others if wf_improved else 1
    return arcs.by_node(scores) if u is None else scores.item()


@implements()
def harmonic_centrality(G: NxGraph, nbunch: Any = None, distance: Any = None, sources: Any = None) -> Scores:
    arcs = Arcs.of(G)
    lengths = dijkstra_lengths(arcs, distance)
    # As in networkx, the result has the order of a set, and a sum of nothing is the integer 0.
    wanted = set(G.nodes if nbunch is None else G.nbunch_iter(nbunch))
    marks = _marks(arcs, None if sources is None else set(G.nbunch_iter(sources)))
    if arcs.count == 1 or not marks.any():
        return {node: 0 for node in wanted}
    sums = np.asarray(_search("harmonic", arcs, lengths, marks)) * ((marks.sum() - marks) / (arcs.count - 1))
    order = arcs.indices(wanted)
    return arcs.by_node([total or 0 for total in sums[order].tolist()], order)
