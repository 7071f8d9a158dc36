"""Written by scripts/python_stubs.py from the engine's catalogue. Do not edit."""

from collections.abc import Hashable, Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from ._arrays import Array
from ._engine import Engine
from ._graph import GraphLike
from ._neighbors import Neighbors
from ._progress import ProgressOption
from ._results import Result
from ._run import ByNode, Pins

__all__ = [
    "all_pairs",
    "asum",
    "axpy",
    "balanced",
    "betweenness",
    "bfs",
    "closeness",
    "clustering",
    "communities",
    "components",
    "core",
    "degree",
    "dot",
    "eigenvector",
    "forceatlas2",
    "fruchterman_reingold",
    "gemm",
    "gemmtr",
    "gemv",
    "ger",
    "harmonic",
    "hits",
    "iamax",
    "katz",
    "label_propagation",
    "measure_quality",
    "nearest_neighbors",
    "nrm2",
    "pagerank",
    "rot",
    "rotm",
    "scal",
    "segmented_reduce",
    "spanning_forest",
    "spmm",
    "spring_electrical",
    "sssp",
    "strong_components",
    "submatrix",
    "summarize",
    "symm",
    "symv",
    "syr",
    "syr2",
    "syr2k",
    "syrk",
    "triangles",
    "trmm",
    "trmv",
    "trsm",
    "trsv",
]

def balanced(
    graph: GraphLike,
    *,
    dim: int = 2,
    repulsion: Literal["auto", "exact", "grid", "tree"] = "auto",
    start: Literal["auto", "random", "given", "pivot_mds", "multilevel"] | ByNode = "auto",
    iterations: int | None = None,
    max_iterations: int = 3000,
    seed: int = 1,
    deterministic: bool = True,
    pack: bool = True,
    separation: float | None = None,
    pins: Pins | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Balanced: neighbours stay together and spread evenly, clusters part, and distant nodes are as far apart as their
    hops say. It suits social networks, trees, meshes and roads alike.

    Args:
        graph: A `Graph`, or anything that makes one.
        dim: The number of dimensions, 2 or 3.
        repulsion: How repulsion is computed: auto, exact, grid or tree.
        start: Where the nodes start: auto, random, given, pivot_mds or multilevel. Or the positions themselves: a
            layout, a dict of positions by id, or an array with a row for each node.
        iterations: Runs exactly this many iterations after the start. Without it, the layout stops when it has
            settled.
        max_iterations: The iteration at which a layout that has not settled stops.
        seed: Seeds the start and every other random choice.
        deterministic: Gives the same bits on every run. Turning it off lets the grid use a faster sort.
        pack: Packs separate components round the largest. Without it, only gravity holds them.
        separation: From 0, which spreads the nodes evenly, to 1, which sets clusters far apart. The default suits
            the graph.
        pins: Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has
            them.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `x`, `y`, `z`.
    """

def forceatlas2(
    graph: GraphLike,
    *,
    mass: ByNode | None = None,
    dim: int = 2,
    repulsion: Literal["auto", "exact", "grid", "tree"] = "auto",
    start: Literal["auto", "random", "given", "pivot_mds", "multilevel"] | ByNode = "auto",
    iterations: int | None = None,
    max_iterations: int = 3000,
    seed: int = 1,
    deterministic: bool = True,
    pack: bool = True,
    scaling: float = 2.0,
    gravity: float = 1.0,
    strong_gravity: bool = False,
    gravity_center: Literal["origin", "centroid"] = "origin",
    lin_log: bool = False,
    dissuade_hubs: bool = False,
    weight_influence: float = 1.0,
    invert_weights: bool = False,
    normalize_weights: bool = False,
    jitter_tolerance: float = 1.0,
    swing_mode: Literal["gephi", "networkx"] = "gephi",
    mass_column: str | None = None,
    prevent_overlap: bool = False,
    radius: float = 10.0,
    radius_column: str | None = None,
    pins: Pins | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """ForceAtlas2: edges pull in proportion to their length, and nodes push in proportion to their degrees. It shows
    the communities of social and web graphs well.

    The input `mass`, such as a ranking, takes the place of the degrees. Its scale does not matter: a node's mass is
    1 plus its share of the sum of all degrees.

    Args:
        graph: A `Graph`, or anything that makes one.
        mass: A result, a dict by id, or an array with a row for each node.
        dim: The number of dimensions, 2 or 3.
        repulsion: How repulsion is computed: auto, exact, grid or tree.
        start: Where the nodes start: auto, random, given, pivot_mds or multilevel. Or the positions themselves: a
            layout, a dict of positions by id, or an array with a row for each node.
        iterations: Runs exactly this many iterations after the start. Without it, the layout stops when it has
            settled.
        max_iterations: The iteration at which a layout that has not settled stops.
        seed: Seeds the start and every other random choice.
        deterministic: Gives the same bits on every run. Turning it off lets the grid use a faster sort.
        pack: Packs separate components round the largest. Without it, only gravity holds them.
        scaling: The strength of repulsion. More makes a sparser layout.
        gravity: The strength of the pull to the centre.
        strong_gravity: Makes gravity grow with the distance from the centre.
        gravity_center: The point that gravity pulls towards: origin or centroid.
        lin_log: Makes edges pull with the logarithm of their length, which tightens clusters.
        dissuade_hubs: Weakens each edge by the mass of its source, which moves hubs outwards.
        weight_influence: The power that edge weights are raised to. 0 ignores them.
        invert_weights: Uses 1 / weight for a strength, as Gephi can. A weight of 0 stays 0. Lengths are always
            inverted.
        normalize_weights: Maps the weights onto the range from 0 to 1.
        jitter_tolerance: How much swinging is accepted. More is faster and less precise.
        swing_mode: Whose rule measures the swing: gephi or networkx.
        mass_column: The node column with the masses. Without it, a node's mass is its degree plus 1.
        prevent_overlap: Treats the nodes as discs that push hard when they overlap, and separates them at the end.
        radius: The radius of the discs.
        radius_column: The node column with the radius of each disc.
        pins: Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has
            them.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `x`, `y`, `z`.
    """

def fruchterman_reingold(
    graph: GraphLike,
    *,
    dim: int = 2,
    repulsion: Literal["auto", "exact", "grid", "tree"] = "auto",
    start: Literal["auto", "random", "given", "pivot_mds", "multilevel"] | ByNode = "auto",
    iterations: int | None = None,
    max_iterations: int = 3000,
    seed: int = 1,
    deterministic: bool = True,
    pack: bool = True,
    k: float | None = None,
    cooling: Literal["adaptive", "linear"] = "adaptive",
    pins: Pins | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Fruchterman-Reingold: edges pull with the square of their length, and all nodes push alike. It gives edges of
    even length, which suits meshes.

    Args:
        graph: A `Graph`, or anything that makes one.
        dim: The number of dimensions, 2 or 3.
        repulsion: How repulsion is computed: auto, exact, grid or tree.
        start: Where the nodes start: auto, random, given, pivot_mds or multilevel. Or the positions themselves: a
            layout, a dict of positions by id, or an array with a row for each node.
        iterations: Runs exactly this many iterations after the start. Without it, the layout stops when it has
            settled.
        max_iterations: The iteration at which a layout that has not settled stops.
        seed: Seeds the start and every other random choice.
        deterministic: Gives the same bits on every run. Turning it off lets the grid use a faster sort.
        pack: Packs separate components round the largest. Without it, only gravity holds them.
        k: The length at which an edge's pull equals the push of its ends. The default is 1 / sqrt(nodes).
        cooling: How the limit on a node's step falls: adaptive or linear.
        pins: Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has
            them.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `x`, `y`, `z`.
    """

def spring_electrical(
    graph: GraphLike,
    *,
    dim: int = 2,
    repulsion: Literal["auto", "exact", "grid", "tree"] = "auto",
    start: Literal["auto", "random", "given", "pivot_mds", "multilevel"] | ByNode = "auto",
    iterations: int | None = None,
    max_iterations: int = 3000,
    seed: int = 1,
    deterministic: bool = True,
    pack: bool = True,
    spring_length: float = 10.0,
    spring_strength: float | None = None,
    charge: float | None = None,
    drag: float = 0.9,
    time_step: float = 0.5,
    pins: Pins | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Spring-electrical: edges are springs, and nodes are charges with inertia. It moves smoothly, which suits a
    layout that is watched and dragged. Weights set the lengths of the springs.

    Args:
        graph: A `Graph`, or anything that makes one.
        dim: The number of dimensions, 2 or 3.
        repulsion: How repulsion is computed: auto, exact, grid or tree.
        start: Where the nodes start: auto, random, given, pivot_mds or multilevel. Or the positions themselves: a
            layout, a dict of positions by id, or an array with a row for each node.
        iterations: Runs exactly this many iterations after the start. Without it, the layout stops when it has
            settled.
        max_iterations: The iteration at which a layout that has not settled stops.
        seed: Seeds the start and every other random choice.
        deterministic: Gives the same bits on every run. Turning it off lets the grid use a faster sort.
        pack: Packs separate components round the largest. Without it, only gravity holds them.
        spring_length: The length at rest of a spring of mean weight.
        spring_strength: The stiffness of the springs. The default is 0.8, times 300 / nodes for larger graphs.
        charge: The strength of repulsion. The default is 12, times 300 / nodes for larger graphs.
        drag: The force against a node's motion, per unit of speed.
        time_step: The time that one iteration stands for, and so the longest step.
        pins: Nodes that do not move: a dict of their positions, or a list of those that stay where `start` has
            them.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `x`, `y`, `z`.
    """

def degree(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The number of edge ends at each node, and their total weight. As the input of another job, it gives the latter.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `degree`, `in_degree`, `out_degree`, `weighted_degree`.
    """

def pagerank(
    graph: GraphLike,
    *,
    personalization: ByNode | None = None,
    damping: float = 0.85,
    personalize: Hashable | Iterable[Hashable] | None = None,
    tolerance: float = 1e-06,
    iterations: int | None = None,
    max_iterations: int = 1000000,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """PageRank: the share of its time that a random walk spends at each node. The scores sum to 1.

    The walk restarts at any node, at those in `personalize`, or in proportion to the input `personalization`. It
    also restarts from a node with no way out.

    Args:
        graph: A `Graph`, or anything that makes one.
        personalization: A result, a dict by id, or an array with a row for each node.
        damping: The probability that the walk follows an edge and does not restart.
        personalize: The ids of the nodes at which the walk restarts. Without it, that is any node.
        tolerance: Stops when the scores change by less than this, and their error is of that order too.
        iterations: Runs exactly this many plain iterations. Without it, the ranking converges or fails.
        max_iterations: The iteration at which a ranking that has not converged fails.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `pagerank`.
    """

def hits(
    graph: GraphLike,
    *,
    tolerance: float = 1e-06,
    iterations: int | None = None,
    max_iterations: int = 1000000,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Hubs and authorities: a good hub points at good authorities, and a good authority is pointed at by good hubs. As
    the input of another job, it gives the authorities.

    Args:
        graph: A `Graph`, or anything that makes one.
        tolerance: Stops when the scores change by less than this, and their error is of that order too.
        iterations: Runs exactly this many plain iterations. Without it, the ranking converges or fails.
        max_iterations: The iteration at which a ranking that has not converged fails.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `hub`, `authority`.
    """

def eigenvector(
    graph: GraphLike,
    *,
    tolerance: float = 1e-06,
    iterations: int | None = None,
    max_iterations: int = 1000000,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Eigenvector centrality: a node's score is in proportion to the scores of the nodes that point at it. The scores
    have unit length.

    A directed graph has such scores only through its cycles. With none, the job fails.

    Args:
        graph: A `Graph`, or anything that makes one.
        tolerance: Stops when the scores change by less than this, and their error is of that order too.
        iterations: Runs exactly this many plain iterations. Without it, the ranking converges or fails.
        max_iterations: The iteration at which a ranking that has not converged fails.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `eigenvector`.
    """

def katz(
    graph: GraphLike,
    *,
    alpha: float = 0.1,
    beta: float = 1.0,
    normalized: bool = True,
    tolerance: float = 1e-06,
    iterations: int | None = None,
    max_iterations: int = 1000000,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Katz centrality: the number of walks that end at each node, with longer walks counting for less.

    It exists only if `alpha` is under 1 / the graph's largest eigenvalue. Otherwise the job fails, and its error
    suggests an `alpha`.

    Args:
        graph: A `Graph`, or anything that makes one.
        alpha: What each further edge of a walk multiplies its worth by.
        beta: The score that every node has of itself. It shows only in scores that are not normalized.
        normalized: Scales the scores to unit length.
        tolerance: Stops when the scores change by less than this, and their error is of that order too.
        iterations: Runs exactly this many plain iterations. Without it, the ranking converges or fails.
        max_iterations: The iteration at which a ranking that has not converged fails.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `katz`.
    """

def betweenness(
    graph: GraphLike,
    *,
    sources: ByNode | None = None,
    samples: int | None = None,
    seed: int = 1,
    normalized: bool = True,
    shares: int | None = None,
    share_index: int = 0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Betweenness centrality: the share of the shortest paths between other nodes that pass through each node.

    It searches from every node, so a large graph needs `samples`.

    Args:
        graph: A `Graph`, or anything that makes one.
        sources: A result, a dict by id, or an array with a row for each node.
        samples: Estimates from this many random sources. Without it, every node is a source and the result is
            exact.
        seed: The seed of the random choices.
        normalized: Divides by the number of pairs of other nodes.
        shares: Divides the sources into this many shares, and searches from only one. The shares add up to the
            whole.
        share_index: Which of the shares to search from, counted from 0.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `betweenness`.
    """

def closeness(
    graph: GraphLike,
    *,
    sources: ByNode | None = None,
    samples: int | None = None,
    seed: int = 1,
    shares: int | None = None,
    share_index: int = 0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Closeness centrality: one over the mean distance from the nodes that reach a node, times their share of all.

    Of `shares`, it is `reach` and `farness` that add up.

    It searches from every node, so a large graph needs `samples`.

    Args:
        graph: A `Graph`, or anything that makes one.
        sources: A result, a dict by id, or an array with a row for each node.
        samples: Estimates from this many random sources. Without it, every node is a source and the result is
            exact.
        seed: The seed of the random choices.
        shares: Divides the sources into this many shares, and searches from only one. The shares add up to the
            whole.
        share_index: Which of the shares to search from, counted from 0.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `closeness`, `reach`, `farness`.
    """

def harmonic(
    graph: GraphLike,
    *,
    sources: ByNode | None = None,
    samples: int | None = None,
    seed: int = 1,
    shares: int | None = None,
    share_index: int = 0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Harmonic centrality: the sum of one over the distance from each other node.

    It searches from every node, so a large graph needs `samples`.

    Args:
        graph: A `Graph`, or anything that makes one.
        sources: A result, a dict by id, or an array with a row for each node.
        samples: Estimates from this many random sources. Without it, every node is a source and the result is
            exact.
        seed: The seed of the random choices.
        shares: Divides the sources into this many shares, and searches from only one. The shares add up to the
            whole.
        share_index: Which of the shares to search from, counted from 0.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `harmonic`.
    """

def bfs(
    graph: GraphLike,
    source: Hashable | None = None,
    *,
    target: Hashable | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Breadth-first search: the fewest edges on a path from one node to each other.

    Args:
        graph: A `Graph`, or anything that makes one.
        source: The id of the node at which paths start.
        target: The id of a node to find the route to, which the column `route` then has.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `bfs`, `bfs_parent`, `route` and the figures `route_hops`,
            `route_length`.
    """

def sssp(
    graph: GraphLike,
    source: Hashable | None = None,
    *,
    target: Hashable | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Single-source shortest paths: the least total weight of a path from one node to each other.

    Args:
        graph: A `Graph`, or anything that makes one.
        source: The id of the node at which paths start.
        target: The id of a node to find the route to, which the column `route` then has.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the columns `sssp`, `sssp_parent`, `route` and the figures `route_hops`,
            `route_length`.
    """

def all_pairs(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The least total weight of a path from each node to each other, as a matrix.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def spanning_forest(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The minimum spanning forest: the edges of least total weight that keep every component connected. Of edges that
    weigh the same, the earlier one is preferred.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `spanning_forest`.
    """

def components(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Connected components: the groups of nodes that paths join, whichever way their edges point.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `components` and the figures `groups`, `modularity`.
    """

def strong_components(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Strong components: the groups of nodes that can all reach one another along the edges.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `strong_components` and the figures `groups`, `modularity`.
    """

def communities(
    graph: GraphLike,
    *,
    resolution: float = 1.0,
    seed: int = 1,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Communities by the Leiden method: connected groups of nodes, chosen to give a high modularity.

    Args:
        graph: A `Graph`, or anything that makes one.
        resolution: A higher resolution gives more and smaller communities.
        seed: The seed of the random choices.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `communities` and the figures `groups`, `modularity`.
    """

def label_propagation(
    graph: GraphLike,
    *,
    iterations: int | None = None,
    max_iterations: int = 1000,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Label propagation. Each node starts with its id, and takes the label that most of its neighbours have, or the
    smallest of those that tie.

    Args:
        graph: A `Graph`, or anything that makes one.
        iterations: Runs exactly this many iterations. Without it, labels spread until they rest or only swap back
            and forth.
        max_iterations: The iteration at which labels that still change stop.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `label_propagation`.
    """

def core(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Core numbers: for each node, the largest k for which it is in a subgraph whose nodes all have k neighbours.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `core`.
    """

def triangles(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The number of triangles at each node, whichever way their edges point.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `triangles`.
    """

def clustering(
    graph: GraphLike,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """The local clustering coefficient: the share of the possible edges among a node's neighbours that are there.

    Args:
        graph: A `Graph`, or anything that makes one.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `clustering`.
    """

def segmented_reduce(
    graph: GraphLike,
    *,
    accumulate: ByNode | None = None,
    factors: ByNode | None = None,
    snippet: str = "v = weight;",
    reduction: Literal["sum", "min", "max"] = "sum",
    view: Literal["forward", "reverse", "symmetric"] = "forward",
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Result:
    """For each node, the sum, least or greatest of a value that a `Snippet` gives each of its arcs.

    With the input `accumulate`, a vector, each node's result is combined with its value there. With `factors`, each
    arc's value is multiplied by that of its far end, which by default gives the adjacency matrix times that vector.

    Args:
        graph: A `Graph`, or anything that makes one.
        accumulate: A result, a dict by id, or an array with a row for each node.
        factors: A result, a dict by id, or an array with a row for each node.
        snippet: WGSL that assigns `v` from `row`, `nbr`, `arc` and `weight`.
        reduction: How a node's values are combined: sum, min or max.
        view: Which of a node's edges count: forward, reverse or symmetric.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.

    Returns:
        A `Result` that can have the column `segmented_reduce`.
    """

def summarize(
    graph: GraphLike,
    *,
    samples: int | None = None,
    seed: int = 1,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> dict[str, Any]:
    """Gives a `GraphSummary`: density, components, distances, triangles, assortativity and reciprocity.

    Args:
        graph: A `Graph`, or anything that makes one.
        samples: Estimates the distances from this many random sources. By default they are exact up to 20,000
            nodes, and from 512 sources above that.
        seed: The seed of the random choices.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def measure_quality(
    graph: GraphLike,
    positions: ByNode | None = None,
    *,
    on_device: bool | None = None,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> dict[str, float]:
    """Gives the `Quality` of the input `positions`, which is an array or a layout.

    Args:
        graph: A `Graph`, or anything that makes one.
        positions: A layout, a dict of positions by id, or an array with a row for each node.
        on_device: Whether the searches run on the GPU. By default they do wherever that is faster.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def nearest_neighbors(
    vectors: ArrayLike | None = None,
    queries: ArrayLike | None = None,
    *,
    neighbors: int = 15,
    metric: Literal["euclidean", "cosine"] = "euclidean",
    search: Literal["auto", "exact", "approximate"] = "auto",
    recall: float = 0.95,
    seed: int = 1,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Neighbors:
    """The nearest neighbours of each row of the input `vectors`, and the graph that joins them.

    With the input `queries`, it finds the nearest `vectors` of each of those, exactly, and makes no graph.

    Args:
        vectors: A vector or a matrix, which is not changed.
        queries: A vector or a matrix, which is not changed.
        neighbors: How many neighbours each vector gets, besides itself.
        metric: How far apart two vectors are. The cosine suits embeddings of text.
        search: Whether each vector is compared with all others. By default it is, unless that is slow.
        recall: The share of the true neighbours that an approximate search finds at least, as measured on a sample.
        seed: Seeds the sample and the cells of an approximate search.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def asum(
    x: ArrayLike | None = None,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> float:
    """The sum of `|x[i]|`, as an array of one element.

    Args:
        x: A vector or a matrix, which is not changed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def axpy(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    alpha: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha x + y`, in the shape of `y`.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        alpha: The factor of `x`.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def dot(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> float:
    """The sum of `x[i] y[i]`, as an array of one element.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def iamax(
    x: ArrayLike | None = None,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> int:
    """The index, from 0, of the first element of `x` of the greatest magnitude. A NaN counts as the greatest.

    Args:
        x: A vector or a matrix, which is not changed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def nrm2(
    x: ArrayLike | None = None,
    *,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> float:
    """The Euclidean length of `x`, as an array of one element.

    Args:
        x: A vector or a matrix, which is not changed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def rot(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    cos: float = 1.0,
    sin: float = 0.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`cos x + sin y` and `cos y - sin x`, as the two columns of the result.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        cos: The cosine of the angle.
        sin: The sine of the angle.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def rotm(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    h11: float = 1.0,
    h12: float = 0.0,
    h21: float = 0.0,
    h22: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`h11 x + h12 y` and `h21 x + h22 y`, as the two columns of the result.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        h11: The share of the old `x` in the new `x`.
        h12: The share of the old `y` in the new `x`.
        h21: The share of the old `x` in the new `y`.
        h22: The share of the old `y` in the new `y`.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def scal(
    x: ArrayLike | None = None,
    *,
    alpha: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha x`.

    Args:
        x: A vector or a matrix, which is not changed.
        alpha: The factor of `x`.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def gemv(
    a: ArrayLike | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a x + beta y`.

    Args:
        a: A vector or a matrix, which is not changed.
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        alpha: The factor of the product.
        beta: The factor of `y`. Unless it is 0, the job needs that input.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def ger(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    a: ArrayLike | None = None,
    *,
    alpha: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha x yᵀ + a`. Without `a`, it counts as zeros.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        a: A vector or a matrix, which is not changed.
        alpha: The factor of the product.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def symv(
    a: ArrayLike | None = None,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    beta: float = 0.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a x + beta y`, where `a` is symmetric.

    Args:
        a: A vector or a matrix, which is not changed.
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        triangle: The half of `a` that counts.
        alpha: The factor of the product.
        beta: The factor of `y`. Unless it is 0, the job needs that input.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def syr(
    x: ArrayLike | None = None,
    a: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha x xᵀ + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.

    Args:
        x: A vector or a matrix, which is not changed.
        a: A vector or a matrix, which is not changed.
        triangle: The half of the result that is computed.
        alpha: The factor of the product.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def syr2(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    a: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha (x yᵀ + y xᵀ) + a` in one triangle, and `a` in the other. Without `a`, it counts as zeros.

    Args:
        x: A vector or a matrix, which is not changed.
        y: A vector or a matrix, which is not changed.
        a: A vector or a matrix, which is not changed.
        triangle: The half of the result that is computed.
        alpha: The factor of the product.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def trmv(
    a: ArrayLike | None = None,
    x: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    diagonal: Literal["stored", "unit"] = "stored",
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`a x`, where `a` is triangular.

    Args:
        a: A vector or a matrix, which is not changed.
        x: A vector or a matrix, which is not changed.
        triangle: The half of `a` that counts, before any transposition.
        diagonal: Whether the diagonal of `a` is read, or counts as ones.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def trsv(
    a: ArrayLike | None = None,
    x: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    diagonal: Literal["stored", "unit"] = "stored",
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """The z with `a z = x`, where `a` is triangular.

    Args:
        a: A vector or a matrix, which is not changed.
        x: A vector or a matrix, which is not changed.
        triangle: The half of `a` that counts, before any transposition.
        diagonal: Whether the diagonal of `a` is read, or counts as ones.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def gemm(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    c: ArrayLike | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose_a: bool = False,
    transpose_b: bool = False,
    tier: Literal["auto", "small", "medium", "large", "split_k"] = "auto",
    tensor_cores: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a b + beta c`.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        c: A vector or a matrix, which is not changed.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        transpose_a: Whether `a` is transposed.
        transpose_b: Whether `b` is transposed.
        tier: How the work is shared among workgroups.
        tensor_cores: Lets a large product run on tensor cores, which is faster and has a looser bound on its error.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def gemmtr(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    c: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose_a: bool = False,
    transpose_b: bool = False,
    tier: Literal["auto", "small", "medium", "large", "split_k"] = "auto",
    tensor_cores: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a b + beta c` in one triangle. The other is that of `c`, or zeros without it.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        c: A vector or a matrix, which is not changed.
        triangle: The half of the result that is computed.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        transpose_a: Whether `a` is transposed.
        transpose_b: Whether `b` is transposed.
        tier: How the work is shared among workgroups.
        tensor_cores: Lets a large product run on tensor cores, which is faster and has a looser bound on its error.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def symm(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    c: ArrayLike | None = None,
    *,
    side: Literal["left", "right"] = "left",
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    beta: float = 0.0,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a b + beta c`, or with `b a`, where `a` is symmetric.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        c: A vector or a matrix, which is not changed.
        side: The side of the product on which `a` stands.
        triangle: The half of `a` that counts.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def syr2k(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    c: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha (a bᵀ + b aᵀ) + beta c` in one triangle. The other is that of `c`, or zeros without it.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        c: A vector or a matrix, which is not changed.
        triangle: The half of the result that is computed.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        transpose: Whether `a` and `b` are transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def syrk(
    a: ArrayLike | None = None,
    c: ArrayLike | None = None,
    *,
    triangle: Literal["lower", "upper"] = "lower",
    alpha: float = 1.0,
    beta: float = 0.0,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a aᵀ + beta c` in one triangle. The other is that of `c`, or zeros without it.

    Args:
        a: A vector or a matrix, which is not changed.
        c: A vector or a matrix, which is not changed.
        triangle: The half of the result that is computed.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def trmm(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    *,
    side: Literal["left", "right"] = "left",
    triangle: Literal["lower", "upper"] = "lower",
    diagonal: Literal["stored", "unit"] = "stored",
    alpha: float = 1.0,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha a b`, or `alpha b a`, where `a` is triangular.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        side: The side of the product on which `a` stands.
        triangle: The half of `a` that counts, before any transposition.
        diagonal: Whether the diagonal of `a` is read, or counts as ones.
        alpha: The factor of the product.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def trsm(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    *,
    side: Literal["left", "right"] = "left",
    triangle: Literal["lower", "upper"] = "lower",
    diagonal: Literal["stored", "unit"] = "stored",
    alpha: float = 1.0,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """The x with `a x = alpha b`, or with `x a = alpha b`, where `a` is triangular.

    Args:
        a: A vector or a matrix, which is not changed.
        b: A vector or a matrix, which is not changed.
        side: The side of the product on which `a` stands.
        triangle: The half of `a` that counts, before any transposition.
        diagonal: Whether the diagonal of `a` is read, or counts as ones.
        alpha: The factor of `b`.
        transpose: Whether `a` is transposed.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def spmm(
    graph: GraphLike,
    b: ByNode | None = None,
    c: ByNode | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 0.0,
    view: Literal["forward", "reverse", "symmetric"] = "forward",
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """`alpha A b + beta c`, where A is the adjacency matrix of the job's graph and `b` has a row for each node.

    A node's row of the product is the sum of its neighbours' rows of `b`, each times the weight of its edge.

    Args:
        graph: A `Graph`, or anything that makes one.
        b: A result, a dict by id, or an array with a row for each node.
        c: A result, a dict by id, or an array with a row for each node.
        alpha: The factor of the product.
        beta: The factor of `c`. Unless it is 0, the job needs that input.
        view: Which of a node's edges count: forward for A, reverse for its transpose, or symmetric for both.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """

def submatrix(
    a: ArrayLike | None = None,
    *,
    first_row: int = 0,
    rows: int | None = None,
    first_column: int = 0,
    columns: int | None = None,
    transpose: bool = False,
    engine: Engine | None = None,
    progress: ProgressOption = None,
) -> Array:
    """A copy of a block of `a`, by default of all of it.

    Args:
        a: A vector or a matrix, which is not changed.
        first_row: The block's first row, from 0.
        rows: The number of rows. By default, all from the first on.
        first_column: The block's first column, from 0.
        columns: The number of columns. By default, all from the first on.
        transpose: Whether the result is the block's transpose.
        engine: The engine to run on, in place of the default one.
        progress: Whether to show progress, or a function that gets it and may return False to stop.
    """
