"""Prints a graph file as networkx reads it, with each format's drawing attributes under our column names."""

import json
import sys

import networkx as nx

path = sys.argv[1]
if path.endswith(".json"):
    with open(path, encoding="utf-8") as file:
        graph = nx.node_link_graph(json.load(file), edges="edges")
elif path.endswith(".gml"):
    graph = nx.read_gml(path, label="original_id")
else:
    graph = nx.read_gexf(path) if path.endswith(".gexf") else nx.read_graphml(path)

for _, node in graph.nodes(data=True):
    if viz := node.get("viz"):
        node.update(viz["position"], size=viz["size"], color="#{r:02x}{g:02x}{b:02x}".format(**viz["color"]))
    if graphics := node.get("graphics"):
        node.update(graphics, size=graphics["w"], color=graphics["fill"])

edges = [[[source, target, edge.get("note")], edge["weight"]] for source, target, edge in graph.edges(data=True)]
json.dump({"nodes": dict(graph.nodes(data=True)), "edges": edges}, sys.stdout)
