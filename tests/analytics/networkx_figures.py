"""Writes networkx.json: what networkx gives for the public graphs in the folder named, and for one small multigraph.

python3 tests/analytics/networkx_figures.py ../shared/data/graphs
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import networkx as nx  # type: ignore[import-untyped]

LEADING = 10
SAMPLED = 30
Scores = dict[str, float]


def measures(graph: nx.MultiGraph, alpha: float) -> Iterator[tuple[str, Scores]]:
    """Some of networkx's measures take no multigraph, so parallel edges are added up first."""
    merged = nx.DiGraph() if graph.is_directed() else nx.Graph()
    merged.add_nodes_from(graph)
    for source, target, weight in graph.edges(data="weight", default=1.0):
        merged.add_edge(source, target, weight=weight + merged.get_edge_data(source, target, {}).get("weight", 0.0))
    exact = {"tol": 1e-15, "max_iter": 100_000}
    yield "degree", dict(graph.degree())
    yield "weighted_degree", dict(graph.degree(weight="weight"))
    yield "pagerank", nx.pagerank(merged, **exact)
    yield "personalized", nx.pagerank(merged, personalization={next(iter(graph)): 1.0}, **exact)
    if alpha > 0:
        yield from zip(["hub", "authority"], nx.hits(merged, **exact), strict=True)
        yield "eigenvector", nx.eigenvector_centrality(merged, weight="weight", tol=1e-14, max_iter=100_000)
        yield "katz", nx.katz_centrality(merged, alpha, weight="weight", tol=1e-13, max_iter=100_000)


def figures(graph: nx.MultiGraph, alpha: float) -> dict[str, object]:
    """The leading scores and a sample of the rest. With an `alpha` of 0 there are only degrees and PageRank."""
    sample = random.Random(1).sample(list(graph), min(SAMPLED, len(graph)))

    def kept(scores: Scores) -> Scores:
        leading = sorted(scores, key=lambda node: -scores[node])[:LEADING]
        return {node: float(f"{scores[node]:.8g}") for node in leading + sample}

    scores = {name: kept(scores) for name, scores in measures(graph, alpha)}
    return {"alpha": alpha, "source": next(iter(graph)), "directed": graph.is_directed(), "scores": scores}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    entries = {}
    for name, alpha in [("wiki-Vote.txt.gz", 0.01), ("p2p-Gnutella31.txt.gz", 0.1), ("bremen-roads.wel.gz", 0.0)]:
        graph = nx.read_edgelist(folder / name, create_using=nx.MultiDiGraph, data=[("weight", float)])
        entries[name] = figures(graph, alpha)
    draw = random.Random(2).randrange
    lines = [f"{draw(12)} {draw(12)} {draw(8) / 2}" for _ in range(60)]
    for name, kind in [("directed", nx.MultiDiGraph), ("undirected", nx.MultiGraph)]:
        graph = nx.parse_edgelist(lines, create_using=kind, data=[("weight", float)])
        entries[name] = figures(graph, 0.02) | {"text": "\n".join(lines)}
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    Path(__file__).with_name("networkx.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main()
