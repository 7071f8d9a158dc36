"""Writes networkx.json: what networkx gives for seeded random multigraphs and for public graphs in the folder named.

python3 tests/structure/networkx_figures.py ../shared/data

On larger graphs the centralities are igraph's, brought to networkx's scale.
"""

import argparse
import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path

import igraph  # type: ignore[import-untyped]
import networkx as nx  # type: ignore[import-untyped]

SAMPLED = 24
MOST_NODES_FOR_NETWORKX = 1_000
MOST_NODES_FOR_IGRAPH = 10_000
# Whether each is directed, and the column of its weights.
PUBLIC = {
    "formats/csv/got-s1-edges.csv": (False, 2),
    "formats/csv/vega-flights-airport.csv": (True, 2),
    "graphs/bremen-roads.wel.gz": (True, 2),
    "graphs/lastfm-asia-edges.csv.gz": (False, None),
    "graphs/p2p-Gnutella31.txt.gz": (True, None),
    "graphs/wiki-Vote.txt.gz": (True, None),
}
Values = dict[str, float]
Edge = tuple[str, str, float]


def simple(nodes: list[str], edges: list[Edge], directed: bool) -> nx.Graph:
    """No loops, and the shortest of parallel edges."""
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from(sorted((edge for edge in edges if edge[0] != edge[1]), key=lambda edge: -edge[2]))
    return graph


def centralities(graph: nx.Graph) -> Iterator[tuple[str, Values]]:
    if len(graph) <= MOST_NODES_FOR_NETWORKX:
        yield "Betweenness", nx.betweenness_centrality(graph, weight="weight")
        yield "Closeness", nx.closeness_centrality(graph, distance="weight")
        yield "Harmonic", nx.harmonic_centrality(graph, distance="weight")
    elif len(graph) <= MOST_NODES_FOR_IGRAPH:
        other = igraph.Graph.from_networkx(graph)
        pairs = (len(graph) - 1) * (len(graph) - 2) / (1 if graph.is_directed() else 2)
        yield "Betweenness", {node: score / pairs for node, score in zip(graph, other.betweenness(), strict=True)}
        yield "Harmonic", dict(zip(graph, other.harmonic_centrality(mode="in", normalized=False), strict=True))


def measures(graph: nx.Graph, both_ways: nx.Graph, source: str) -> Iterator[tuple[str, Values]]:
    yield "Hops", nx.single_source_shortest_path_length(graph, source)
    yield "Distances", nx.single_source_dijkstra_path_length(graph, source)
    yield "Components", {node: len(group) for group in nx.connected_components(both_ways) for node in group}
    strong = nx.strongly_connected_components(graph.to_directed(as_view=True))
    yield "StrongComponents", {node: len(group) for group in strong for node in group}
    yield "Core", nx.core_number(both_ways)
    yield "Triangles", nx.triangles(both_ways)
    if not graph.is_directed():
        yield "Clustering", nx.clustering(graph)
    yield from centralities(graph)


def figures(nodes: list[str], edges: list[Edge], directed: bool, weighted: bool) -> dict[str, object]:
    graph, both_ways = simple(nodes, edges, directed), simple(nodes, edges, False)
    source = max(nodes, key=lambda node: len(graph[node]))
    sample = random.Random(1).sample(nodes, min(SAMPLED, len(nodes)))
    found: dict[str, tuple[float, list[float | None]]] = {}
    for name, values in measures(graph, both_ways, source):
        found[name] = (sum(values.values()), [float(f"{values[id]:.8g}") if id in values else None for id in sample])
    found["Forest"] = (nx.minimum_spanning_tree(both_ways).size("weight"), [])
    if len(nodes) <= MOST_NODES_FOR_NETWORKX:
        found["AllDistances"] = (sum(sum(row.values()) for _, row in nx.all_pairs_dijkstra_path_length(graph)), [])
    about = {"directed": directed, "weighted": weighted, "nodes": len(nodes), "source": source}
    return about | {"sample": sample, "measures": found}


def read(path: Path, weight: int | None) -> list[Edge]:
    text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    rows = [line.split(",") for line in lines[1:]] if ".csv" in path.name else [line.split() for line in lines]
    return [(row[0], row[1], float(row[weight]) if weight else 1.0) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    entries = {}
    for name, (directed, weight) in PUBLIC.items():
        edges = read(folder / name, weight)
        nodes = sorted({node for edge in edges for node in edge[:2]})
        entries[name] = figures(nodes, edges, directed, weight is not None)
    draw = random.Random(2).randrange
    # The last three nodes are isolated.
    for count, edge_count in [(4, 0), (12, 50), (24, 34)]:
        for directed, weighted in [(False, False), (False, True), (True, False), (True, True)]:
            drawn = [(draw(count - 3), draw(count - 3), draw(1, 9) / 2 if weighted else 1) for _ in range(edge_count)]
            edges = [(str(source), str(target), weight) for source, target, weight in drawn]
            entry = figures([str(node) for node in range(count)], edges, directed, weighted)
            entries[f"random {len(entries)}"] = entry | {"edges": drawn}
    rows = ",\n".join(f'"{name}":{json.dumps(entry, separators=(",", ":"))}' for name, entry in entries.items())
    Path(__file__).with_name("networkx.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main()
