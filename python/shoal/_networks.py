"""NetworkX graphs and matrices, as weighted and directed networks."""

from __future__ import annotations

import ctypes
import numbers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._errors import UsageError
from ._library import c_texts, check, doubles, lib


class Links(NamedTuple):
    """A mutual link is listed in both directions."""

    agents: int
    labels: list[str] | None
    ends: NDArray[np.int64]  # a row of sources, and a row of targets
    weights: NDArray[np.float64]


def is_network(value: object) -> bool:
    """A graph or a matrix. A table of edges is neither: the library reads it as it does a file."""
    if {"source", "target"} <= {str(name).lower() for name in getattr(value, "columns", ())}:
        return False
    return hasattr(value, "adjacency") or hasattr(value, "tocoo") or getattr(value, "ndim", 0) == 2


def _graph_links(graph: Any) -> Links:
    """Agents are in the order that a file of edges would give them."""
    whole = all(isinstance(node, numbers.Integral) for node in graph)
    nodes = sorted(graph, key=lambda node: int(node) if whole else str(node).encode())
    labels = [str(node) for node in nodes]
    if len(set(labels)) < len(labels):
        raise UsageError("two nodes of the network are written alike")
    index = {node: i for i, node in enumerate(nodes)}
    edges = list(graph.edges(data="weight", default=1))
    if not graph.is_directed():
        edges += [(b, a, weight) for a, b, weight in edges if a != b]
    ends = np.array([(index[a], index[b]) for a, b, _ in edges], np.int64).reshape(-1, 2).T
    weights = doubles([weight for _, _, weight in edges], "the network's weights")
    numbered = whole and nodes == list(range(len(nodes)))
    return Links(len(nodes), None if numbered else labels, ends, weights)


def _matrix_links(matrix: Any) -> Links:
    if hasattr(matrix, "columns"):
        raise UsageError(
            "a DataFrame of edges needs the columns 'source' and 'target'; give a matrix as an array"
        )
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UsageError(f"a network's matrix must be square, not of the shape {matrix.shape}")
    if hasattr(matrix, "tocoo"):
        entries = matrix.tocoo()
        ends, values = np.array([entries.row, entries.col], np.int64), entries.data
    else:
        ends = np.array(np.nonzero(np.asarray(matrix)), np.int64)
        values = np.asarray(matrix)[ends[0], ends[1]]
    weights = doubles(values, "the network's matrix")
    return Links(matrix.shape[0], None, ends[:, weights != 0], weights[weights != 0])


def set_network(solver: ctypes.c_void_p, network: Any) -> None:
    """The weights of parallel links add up, as they do in NetworkX and SciPy."""
    links = _graph_links(network) if hasattr(network, "adjacency") else _matrix_links(network)
    agents, (sources, targets) = max(links.agents, 1), links.ends
    apart = sources != targets
    self_weights = doubles(np.bincount(sources[~apart], links.weights[~apart], agents), "the weights")
    keys, places = np.unique((sources * agents + targets)[apart], return_inverse=True)
    weights = doubles(np.bincount(places, links.weights[apart]), "the weights")
    offsets = np.searchsorted(keys // agents, np.arange(agents + 1)).astype(np.int64)
    neighbours = (keys % agents).astype(np.int32)
    given = _abi.Network(
        kind=_abi.NETWORK_GIVEN,
        agents=links.agents,
        offsets=offsets.ctypes.data_as(_abi.Integers),
        neighbours=neighbours.ctypes.data_as(ctypes.POINTER(ctypes.c_int32)),
        labels=c_texts(links.labels) if links.labels else None,
    )
    check(lib.solver_set_weighted_network(solver, given, weights.ctypes.data, self_weights.ctypes.data))
