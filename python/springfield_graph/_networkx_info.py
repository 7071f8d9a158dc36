"""What networkx knows about the backend before loading it. Every `import networkx` runs this, so it imports nothing."""

_RANKING = "Takes networkx's steps with products in single precision, so the scores agree to about 6 digits."
_KEY_ORDER = "The keys are in the order of Dijkstra's search, not in that of networkx's queue."
_CLUSTERING = "Only for undirected graphs, and without weights."
_KRUSKAL = "Only with ``algorithm='kruskal'``."
_LEIDEN = (
    "Runs Leiden for modularity, with its own random choices. Only for undirected graphs, and without ``max_level``."
)

_NOTES = {
    "pagerank": _RANKING,
    "hits": f"{_RANKING} Only with ``method='power_iteration'``.",
    "eigenvector_centrality": _RANKING,
    "katz_centrality": _RANKING,
    "betweenness_centrality": "Agrees to about 6 digits. Not for weights whose ties depend on rounding, as 0.1 + 0.2 does.",
    "closeness_centrality": "Not with ``sp``.",
    "single_source_bellman_ford_path_length": _KEY_ORDER,
    "all_pairs_bellman_ford_path_length": _KEY_ORDER,
    "minimum_spanning_tree": _KRUSKAL,
    "minimum_spanning_edges": _KRUSKAL,
    "leiden_communities": f"{_LEIDEN} It needs ``metric='modularity'``.",
    "louvain_communities": _LEIDEN,
    "clustering": _CLUSTERING,
    "average_clustering": _CLUSTERING,
    "transitivity": "Only for undirected graphs.",
    "forceatlas2_layout": "Rounds differently, which many iterations magnify. Only for undirected graphs, without ``node_size``.",
}

_OTHERS = """
    harmonic_centrality degree_centrality in_degree_centrality out_degree_centrality single_source_shortest_path_length
    single_source_dijkstra_path_length all_pairs_shortest_path_length all_pairs_dijkstra_path_length floyd_warshall_numpy
    bfs_layers descendants ancestors has_path connected_components number_connected_components is_connected
    node_connected_component weakly_connected_components number_weakly_connected_components is_weakly_connected
    strongly_connected_components number_strongly_connected_components is_strongly_connected core_number k_core triangles
"""


def get_info() -> dict[str, object]:
    notes = {name: {"additional_docs": note} for name, note in _NOTES.items()}
    return {
        "backend_name": "springfield",
        "project": "springfield-graph",
        "package": "springfield_graph",
        "short_summary": "Runs on any GPU, with no CUDA.",
        "functions": {name: {} for name in _OTHERS.split()} | notes,
    }
