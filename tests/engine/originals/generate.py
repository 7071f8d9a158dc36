"""Writes expected.json: where the original packages put some nodes after five iterations.

    pip install fa2==1.1.2 networkx
    npm install --no-save ngraph.graph ngraph.forcelayout@3.3
    python tests/engine/originals/generate.py
"""

import json
import subprocess
from pathlib import Path
from typing import Any

import networkx as nx  # type: ignore[import-untyped]
import numpy as np
from fa2 import ForceAtlas2  # type: ignore[import-untyped, import-not-found, unused-ignore]

HERE = Path(__file__).parent
NODES = 40
ITERATIONS = 5

RANDOM = np.random.default_rng(7)
GRAPH = nx.barabasi_albert_graph(NODES, 2, seed=7)
EDGES = sorted((min(edge), max(edge)) for edge in GRAPH.edges)
WEIGHTS = [float(RANDOM.integers(2, 13)) / 4 for _ in EDGES]
GRAPH.add_weighted_edges_from((*edge, weight) for edge, weight in zip(EDGES, WEIGHTS))
# Multiples of a power of two are the same in f32 and f64.
START = RANDOM.integers(-2048, 2048, (NODES, 3)) / 4096

# Our options, and the same in each package's words.
FA2: dict[str, dict[str, Any]] = {
    "": {},
    "dim: 3": {"dim": 3},
    "lin_log: true": {"linLogMode": True},
    "dissuade_hubs: true": {"outboundAttractionDistribution": True},
    "weight_influence: 0": {"edgeWeightInfluence": 0.0},
    "weight_influence: 0.5": {"edgeWeightInfluence": 0.5},
    "invert_weights: true": {"invertedEdgeWeightsMode": True},
    "normalize_weights: true": {"normalizeEdgeWeights": True},
    "scaling: 10, gravity: 4, jitter_tolerance: 0.5": {"scalingRatio": 10.0, "gravity": 4.0, "jitterTolerance": 0.5},
    # Gephi divides the scaling out of strong gravity, and this port leaves it in.
    "strong_gravity: true": {"strongGravityMode": True, "gravity": 0.5},
}
NETWORKX: dict[str, dict[str, Any]] = {
    "": {},
    "dim: 3": {"dim": 3},
    "lin_log: true": {"linlog": True},
    "dissuade_hubs: true": {"distributed_action": True},
    "strong_gravity: true": {"strong_gravity": True},
}


def start(scale: float, dim: int) -> np.ndarray:
    return START[:, :dim] * scale


def case(package: str, model: str, options: str, scale: float, end: Any) -> dict[str, Any]:
    rows = [[float(f"{value:.8g}") for value in end[node]] for node in range(NODES)]
    return {"package": package, "model": model, "options": options, "scale": scale, "end": rows}


def main() -> None:
    cases = []
    for ours, theirs in FA2.items():
        layout = ForceAtlas2(barnesHutOptimize=False, verbose=False, **theirs)
        end = layout.forceatlas2(nx.to_numpy_array(GRAPH), start(128, theirs.get("dim", 2)), ITERATIONS)
        cases.append(case("fa2", "forceatlas2", ours, 128, end))
    for ours, theirs in NETWORKX.items():
        begin = dict(enumerate(start(128, theirs.get("dim", 2))))
        end = nx.forceatlas2_layout(GRAPH, begin, max_iter=ITERATIONS, weight="weight", **theirs)
        options = f"swing_mode: Networkx, gravity_center: Centroid, {ours}"
        cases.append(case("networkx", "forceatlas2", options, 128, end))
    for dim in (2, 3):
        begin = dict(enumerate(start(1, dim)))
        end = nx.spring_layout(GRAPH, pos=begin, iterations=ITERATIONS, method="force", scale=None, threshold=0, dim=dim)
        cases.append(case("networkx", "fruchterman-reingold", f"cooling: Linear, dim: {dim}", 1, end))
        request = json.dumps({"edges": EDGES, "start": start(64, dim).tolist(), "iterations": ITERATIONS})
        reply = subprocess.run(["node", HERE / "ngraph.js"], input=request, text=True, capture_output=True, check=True)
        cases.append(case("ngraph.forcelayout", "spring-electrical", f"dim: {dim}", 64, json.loads(reply.stdout)))
    shared = json.dumps({"iterations": ITERATIONS, "edges": EDGES, "weights": WEIGHTS, "start": START.tolist()})
    lines = ",\n".join(json.dumps(one) for one in cases)
    (HERE / "expected.json").write_text(f'{shared[:-1]}, "cases": [\n{lines}\n]}}\n')


if __name__ == "__main__":
    main()
