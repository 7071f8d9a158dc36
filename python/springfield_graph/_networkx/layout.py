"""ForceAtlas2, from the start that networkx would take and by its rules."""

from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np

from .._arrays import Array
from .arcs import Arcs
from .calls import NxGraph, decline_if, implements, run

Positions = Mapping[Any, Any]


def _start(G: NxGraph, pos: Positions | None, dim: int, seed: Any) -> Array:
    """A node without a position starts anywhere in the box round the others."""
    pos = nx.random_layout(G, dim=dim, seed=seed) if pos is None else pos
    if len(pos) == len(G):
        return np.array([pos[node] for node in G])
    given = np.array(list(pos.values()))
    low, high = given.min(axis=0), given.max(axis=0)
    spread = low + seed.rand(len(G), len(low)) * (high - low)
    return np.array([pos.get(node, anywhere) for node, anywhere in zip(G, spread, strict=True)], np.float64)


@implements(
    {
        "in networkx a directed edge pulls only its source": lambda call: call.G.is_directed(),
        "networkx has its own force between nodes that have a size": lambda call: call.node_size is not None,
        "the engine lays out in 2 or 3 dimensions": lambda call: call.pos is None and call.dim not in (2, 3),
    }
)
def forceatlas2_layout(
    G: NxGraph,
    pos: Positions | None = None,
    *,
    max_iter: int = 100,
    jitter_tolerance: float = 1.0,
    scaling_ratio: float = 2.0,
    gravity: float = 1.0,
    distributed_action: bool = False,
    strong_gravity: bool = False,
    node_mass: Mapping[Any, float] | None = None,
    node_size: Mapping[Any, float] | None = None,
    weight: Any = None,
    linlog: bool = False,
    seed: Any = None,
    dim: int = 2,
    store_pos_as: Any = None,
) -> dict[Any, Array]:
    arcs = Arcs.of(G)
    graph, start = arcs.on_device(arcs.weights(weight), "strengths"), _start(G, pos, dim, seed)
    decline_if(start.dtype.kind != "f" or start.shape[1:] not in ((2,), (3,)), "positions are not 2 or 3 floats each")
    if node_mass:
        graph = graph.with_columns(
            mass=np.array([node_mass.get(node, ends + 1) for node, ends in G.degree], np.float64)
        )
    layout = run(
        "forceatlas2",
        graph,
        start=start,
        dim=start.shape[1],
        iterations=max(max_iter, 0),
        pack=False,
        swing_mode="networkx",
        gravity_center="centroid",
        jitter_tolerance=jitter_tolerance,
        scaling=scaling_ratio,
        gravity=gravity,
        dissuade_hubs=bool(distributed_action),
        strong_gravity=bool(strong_gravity),
        lin_log=bool(linlog),
        mass_column="mass" if node_mass else None,
    )
    positions = arcs.by_node(list(np.array(layout, start.dtype)))
    if store_pos_as is not None:
        nx.set_node_attributes(G, positions, store_pos_as)
    return positions
