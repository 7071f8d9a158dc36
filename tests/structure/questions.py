"""Answers with networkx each question in the JSON on standard input."""

import json
import math
import statistics
import sys

import networkx as nx
from networkx.algorithms import bipartite


def graph_of(case):
    """With the shortest of parallel edges."""
    graph = nx.DiGraph() if case["directed"] else nx.Graph()
    graph.add_nodes_from(range(case["nodes"]))
    graph.add_weighted_edges_from(sorted(case["edges"], key=lambda edge: -edge[2]))
    return graph


def defined(function, graph):
    try:
        value = function(graph)
    except (nx.NetworkXException, ZeroDivisionError, ValueError):
        return None
    return value if math.isfinite(value) else None


def summary(graph, _):
    plain, directed = nx.Graph(graph), graph.is_directed()
    hops = [hops for _, row in nx.all_pairs_shortest_path_length(graph) for hops in row.values() if hops]
    pairs = len(graph) * (len(graph) - 1)
    weak = [len(group) for group in nx.connected_components(plain)]
    strong = [len(group) for group in nx.strongly_connected_components(graph)] if directed else None
    # networkx has distances only where every node reaches every other.
    is_whole = len(graph) > 0 and len(hops) == pairs
    return {
        "density": nx.density(graph),
        "isolated_nodes": nx.number_of_isolates(graph),
        "components": len(weak),
        "largest_component": max(weak, default=0),
        "strong_components": len(strong) if directed else None,
        "largest_strong_component": max(strong, default=0) if directed else None,
        "connected_pairs": len(hops) / pairs if pairs else None,
        "diameter": nx.diameter(graph) if is_whole else max(hops, default=None),
        "mean_distance": nx.average_shortest_path_length(graph) if is_whole else defined(statistics.fmean, hops),
        "triangles": sum(nx.triangles(plain).values()) // 3,
        "transitivity": nx.transitivity(graph),
        "undirected_transitivity": nx.transitivity(plain) if directed else None,
        "mean_clustering": defined(nx.average_clustering, plain),
        "assortativity": defined(assortativity, graph) if graph.size() else None,
        "reciprocity": defined(nx.overall_reciprocity, graph) if directed else None,
    }


def assortativity(graph):
    """networkx's own function needs NumPy to correlate these pairs."""
    return statistics.correlation(*zip(*nx.node_degree_xy(graph), strict=True))


def projection(graph, case):
    members, most = case["members"], case["max_members"] or math.inf
    graph = nx.Graph(graph)
    graph.remove_edges_from(list(graph.edges(node for node in graph if node >= members and graph.degree(node) > most)))
    edges = bipartite.weighted_projected_graph(graph, range(members)).edges(data="weight")
    return sorted([min(a, b), max(a, b), weight] for a, b, weight in edges)


def route(graph, case):
    """The least cost, and that of the route which was found."""
    weight = "weight" if case["weighted"] else None
    if not nx.has_path(graph, case["source"], case["target"]):
        return None
    found = nx.path_weight(graph, case["route"], "weight")
    least = nx.shortest_path_length(graph, case["source"], case["target"], weight, method="bellman-ford")
    return [least, found if weight else len(case["route"]) - 1]


def groups(_, case):
    graph = nx.MultiDiGraph() if case["directed"] else nx.MultiGraph()
    graph.add_nodes_from(range(case["nodes"]))
    graph.add_weighted_edges_from(case["edges"])
    parts = [{node for node in graph if node % 3 == part} for part in range(3)]
    rows = [
        {
            "edges_inside": graph.subgraph(part).size(),
            "weight_inside": graph.subgraph(part).size("weight"),
            "edges_out": len(list(nx.edge_boundary(graph, part))),
            "edges_in": len(list(nx.edge_boundary(graph.reverse(), part))) if case["directed"] else None,
            "leader": max(sorted(part), key=graph.degree),
        }
        for part in parts
    ]
    plain = nx.MultiGraph()
    plain.add_nodes_from(graph)
    plain.add_weighted_edges_from(case["edges"])
    return {"rows": rows, "modularity": nx.community.modularity(plain, parts)}


ask = {"summary": summary, "projection": projection, "route": route, "groups": groups}[sys.argv[1]]
json.dump([ask(graph_of(case), case) for case in json.load(sys.stdin)], sys.stdout)
